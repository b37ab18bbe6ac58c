from django.db import models

from webapp.jobs.models import Leased


class Search(Leased):
    """One request to look for wrong labels, and how it ended."""

    class State(models.TextChoices):
        WAITING = "waiting"
        """Queued or, while it is leased, under way."""
        FINISHED = "finished"
        FAILED = "failed"

    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    examined = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-id"]
        constraints = [
            models.UniqueConstraint(
                fields=["state"], condition=models.Q(state="waiting"), name="one_search_at_a_time"
            )
        ]

    @property
    def too_few(self) -> bool:
        from classifier.suspects import LEAST_CASES

        return self.examined < LEAST_CASES


class Suspect(models.Model):
    """A label in doubt. Once a person has decided the petition again, the row stays as the sign of that."""

    petition = models.OneToOneField("petitions.Petition", on_delete=models.CASCADE, related_name="+")
    decision = models.ForeignKey("review.Decision", on_delete=models.CASCADE, related_name="+")
    """The one in doubt."""
    recorded = models.CharField(max_length=30)
    """Its main subject or, among namesakes, the one that fits the text best."""
    suggested = models.CharField(max_length=30)
    confidence = models.FloatField()
    score = models.FloatField()

    class Meta:
        # A search saves the likeliest to be wrong first.
        ordering = ["id"]
