"""The file that describes a robot. Metres and degrees; see docs/robots.md."""

from typing import Self

from pydantic import Field, PositiveFloat, model_validator

from controllers.files import Section

Pair = tuple[float, float]
Triple = tuple[float, float, float]


class ArmSection(Section):
    joints: list[str] = Field(min_length=1)
    home: list[float]
    reach: tuple[PositiveFloat, PositiveFloat]
    yaw: float = 0.0  # how the base is turned on the table

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if len(self.home) != len(self.joints):
            raise ValueError(f"home has {len(self.home)} angles for {len(self.joints)} joints")
        if self.reach[0] >= self.reach[1]:
            raise ValueError("reach is the nearest distance, then the farthest")
        return self


class ToolSection(Section):
    link: str
    offset: Triple
    rotation: Triple = (0.0, 0.0, 0.0)  # roll, pitch, yaw


class GripperSection(Section):
    joints: dict[str, Pair] = Field(min_length=1)  # closed and open positions, in URDF units
    pads: tuple[str, str]
    opening: PositiveFloat
    force: PositiveFloat
    finger: tuple[PositiveFloat, PositiveFloat, PositiveFloat]
    palm: tuple[PositiveFloat, PositiveFloat]
    speed: PositiveFloat = 0.15
    stiffness: PositiveFloat = 3000.0
    friction: PositiveFloat = 1.0


class HeadSection(Section):
    position: Triple
    heading: float
    pan: Pair = (-90.0, 90.0)
    tilt: Pair = (0.0, 85.0)
    home: Pair = (0.0, 10.0)
    speed: PositiveFloat = 150.0
    wide: float = Field(38.0, gt=0, lt=150)
    fovea: tuple[PositiveFloat, PositiveFloat] = (5.0, 30.0)
    width: int = Field(96, ge=16, le=1920)
    height: int = Field(72, ge=16, le=1080)
    frame_rate: float = Field(15.0, ge=5, le=30)


class RobotFile(Section):
    urdf: str
    arm: ArmSection
    tool: ToolSection
    gripper: GripperSection
    head: HeadSection
