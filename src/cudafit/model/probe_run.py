"""What one start of the probe reported."""

from typing import List, NamedTuple, Optional, Sequence

from .codec import Json

COMPUTATIONS = ("convolution", "xla", "elementwise", "fit", "matmul")


class Run(NamedTuple):
    events: Sequence[Json]
    status: Optional[int]  # None when the time ran out
    log: str = ""
    title: str = "The framework"
    smi_timed_out: bool = False  # when it was asked for the host's MIG slices

    @property
    def computations(self) -> Sequence[str]:
        """Those that this framework owes for each GPU."""
        return list(self.done("build").get("computations", COMPUTATIONS))

    @property
    def import_failed(self) -> bool:
        return any((event["rung"], event["state"]) == ("build", "failed") for event in self.events)

    @property
    def on_mig_slice(self) -> bool:
        """Whether the process got a MIG slice, which the driver names as in 'NVIDIA H100 MIG 1g.10gb'."""
        return any(" MIG " in device["name"] for device in self.devices())

    def done(self, rung: str, subject: Optional[str] = None) -> Json:
        """The facts of a rung that was climbed, else nothing."""
        wanted = (rung, subject, "done")
        return next((event for event in self.events if (event["rung"], event["subject"], event["state"]) == wanted), {})

    def devices(self) -> List[Json]:
        """The GPUs that the driver offered, less the ignored ones. Each has its `subject` in events, and a `label`."""
        offered = enumerate(self.done("driver").get("devices", []))
        return [
            {**device, "subject": str(ordinal), "label": "{name} at {address}".format(**device)}
            for ordinal, device in offered
            if not device["ignored"]
        ]

    def gpu(self, subject: Optional[str]) -> Optional[str]:
        return next((device["label"] for device in self.devices() if device["subject"] == subject), None)
