"""The file that describes a robot. Metres and degrees; see docs/robots.md."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from controllers.files import Section

LOWEST_HEAD = 0.2  # m
Angle = Annotated[float, Field(ge=-720, le=720)]
Coordinate = Annotated[float, Field(ge=-5, le=5)]
Length = Annotated[float, Field(ge=0.001, le=5)]
View = Annotated[float, Field(ge=1, le=150)]  # ° across
Travel = Annotated[float, Field(ge=-10, le=10)]  # in the URDF's units: metres or radians
Point = tuple[Coordinate, Coordinate, Coordinate]


class ArmSection(Section):
    joints: list[str] = Field(min_length=1)
    home: list[Angle]
    reach: tuple[Length, Length]
    yaw: Angle = 0.0  # how the base is turned on the table

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if len(self.home) != len(self.joints):
            raise ValueError(f"home has {len(self.home)} angles for {len(self.joints)} joints")
        if self.reach[0] >= self.reach[1]:
            raise ValueError("reach is the nearest distance, then the farthest")
        return self


class ToolSection(Section):
    link: str
    offset: Point
    rotation: tuple[Angle, Angle, Angle] = (0.0, 0.0, 0.0)  # roll, pitch, yaw


class GripperSection(Section):
    joints: dict[str, tuple[Travel, Travel]] = Field(min_length=1)  # closed, then open
    pads: tuple[str, str]
    opening: Length
    force: float = Field(ge=1, le=1000)
    finger: tuple[Length, Length, Length]
    palm: tuple[Length, Length]
    speed: float = Field(0.15, ge=0.001, le=5)
    stiffness: float = Field(3000.0, ge=10, le=1e6)
    friction: float = Field(1.0, gt=0, le=10)

    @model_validator(mode="after")
    def _joints_move(self) -> Self:
        for name, (closed, opened) in self.joints.items():
            if abs(closed - opened) < 1e-4:
                raise ValueError(f"{name} has the same position closed and open")
        return self


class HeadSection(Section):
    position: Point
    heading: Angle
    pan: tuple[Angle, Angle] = (-90.0, 90.0)
    tilt: tuple[Angle, Angle] = (0.0, 85.0)
    home: tuple[Angle, Angle] = (0.0, 10.0)
    speed: float = Field(150.0, ge=1, le=3600)
    wide: View = 38.0
    fovea: tuple[View, View] = (5.0, 30.0)
    width: int = Field(96, ge=16, le=1920)
    height: int = Field(72, ge=16, le=1080)
    frame_rate: float = Field(15.0, ge=5, le=30)

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        for key in ("pan", "tilt", "fovea"):
            least, greatest = getattr(self, key)
            if least >= greatest:
                raise ValueError(f"{key} is the least angle, then the greatest")
        for angle, (least, greatest) in zip(self.home, (self.pan, self.tilt), strict=True):
            if not least <= angle <= greatest:
                raise ValueError(f"home {self.home} lies outside pan and tilt")
        if self.position[2] < LOWEST_HEAD:
            raise ValueError(f"position must be at least {LOWEST_HEAD} m above the table")
        return self


class RobotFile(Section):
    urdf: str
    arm: ArmSection
    tool: ToolSection
    gripper: GripperSection
    head: HeadSection
