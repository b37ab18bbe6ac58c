"""Why an encoder could not be trained, loaded or imported."""

from enum import StrEnum


class Reason(StrEnum):
    BAD_OPTION = "encoder_bad_option"
    NOT_FOUND = "encoder_not_found"
    UNSUPPORTED = "encoder_unsupported"
    OUT_OF_MEMORY = "encoder_out_of_memory"
    DIVERGED = "encoder_diverged"
    TOO_FEW_CASES = "encoder_too_few_cases"
    CANCELLED = "cancelled"
    NOT_A_MODEL = "not_a_model"
    TOO_NEW = "model_too_new"
    TOO_LARGE = "model_too_large"


class EncoderProblem(Exception):
    def __init__(self, reason: Reason, detail: str = "") -> None:
        super().__init__(f"{reason}: {detail}")
        self.reason, self.detail = reason, detail
