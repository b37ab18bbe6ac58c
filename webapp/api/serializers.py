"""What the API takes."""

from typing import Any

from rest_framework import serializers

from classifier.reading.limits import MAX_TEXT_CHARACTERS
from classifier.taxonomy.tree import Branch
from webapp.accounts.models import Unit
from webapp.downloads import FORMATS
from webapp.petitions.models import State
from webapp.review.export import Contents
from webapp.review.queue import Lane, Order

MOST_PER_PAGE = 1000


class Input(serializers.Serializer[Any]):
    @classmethod
    def parse(cls, data: Any) -> dict[str, Any]:
        serializer = cls(data=data)
        serializer.is_valid(raise_exception=True)
        return dict(serializer.validated_data)


class Id(serializers.IntegerField):
    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=0, max_value=2**63 - 1, required=False, **options)


class UnitByName(serializers.SlugRelatedField[Unit]):
    def __init__(self) -> None:
        super().__init__(slug_field="name", queryset=Unit.objects.all(), required=False, allow_null=True)


class Upload(Input):
    file = serializers.FileField(allow_empty_file=True)
    case_number = serializers.CharField(required=False, allow_blank=True, source="number")
    unit = UnitByName()
    sealed = serializers.BooleanField(default=False)


class Listing(Input):
    q = serializers.CharField(default="", allow_blank=True, max_length=500)
    state = serializers.ChoiceField(State.values, required=False, allow_blank=True)
    batch = Id()
    before = Id()
    page_size = serializers.IntegerField(default=50, min_value=1)

    def validate_page_size(self, size: int) -> int:
        return min(size, MOST_PER_PAGE)


class Change(Input):
    case_number = serializers.CharField(required=False, allow_blank=True)
    sealed = serializers.BooleanField(required=False, allow_null=True)


class Revised(Input):
    revision = Id()


class Decision(Revised):
    main = serializers.CharField(max_length=30)
    complements = serializers.ListField(child=serializers.CharField(max_length=30), default=list)


class Remark(Revised):
    text = serializers.CharField(default="", allow_blank=True, max_length=5000)


class Next(Input):
    lane = serializers.ChoiceField(Lane.values, required=False)
    order = serializers.ChoiceField(Order.values, required=False)
    unit = Id()
    batch = Id()
    area = serializers.CharField(required=False, max_length=30)


class Text(Input):
    text = serializers.CharField(max_length=MAX_TEXT_CHARACTERS)
    top = serializers.IntegerField(default=5, min_value=1, max_value=1000)
    root = serializers.CharField(default=None, allow_null=True, max_length=30)  # type: ignore[assignment]
    branch = serializers.ChoiceField(list(map(str, Branch)), default=None, allow_null=True)


class Files(Input):
    file = serializers.ListField(child=serializers.FileField(allow_empty_file=True), default=list)
    more = serializers.BooleanField(default=False)


class NewBatch(Files):
    name = serializers.CharField(default="", allow_blank=True)
    unit = UnitByName()
    sealed = serializers.BooleanField(default=False)
    check_columns = serializers.BooleanField(default=False)


class Columns(Input):
    columns = serializers.DictField(
        child=serializers.DictField(child=serializers.CharField(allow_blank=True)), default=dict
    )


class Export(Input):
    type = serializers.ChoiceField(list(FORMATS), default="jsonl", source="extension")
    contents = serializers.ChoiceField(Contents.values, default=Contents.DECISIONS)
