"""Each run of the reader takes a third of a second, so each stage here shows many things."""

import math
import os
import struct
import zipfile
from pathlib import Path

from kit import ReaderTest

SQUARE = """
    int[] faceVertexCounts = [4]
    int[] faceVertexIndices = [0, 1, 2, 3]
    point3f[] points = [(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)]
"""


def put_stage(text: str, settings: str = "", path: str = "a.usda") -> str:
    Path(path).write_text(f"#usda 1.0\n(\n{settings}\n)\n{text}")
    return path


def moved(*offset: float) -> str:
    return f'double3 xformOp:translate = {offset}\nuniform token[] xformOpOrder = ["xformOp:translate"]\n'


def camera(height: float = 0.01) -> str:
    """It looks down at the origin."""
    return f"""def Camera "eye" {{ {moved(0, 0, 5)}
        token projection = "orthographic"
        float horizontalAperture = {10 * height}
        float verticalAperture = {10 * height}
    }}\n"""


def material(name: str, inputs: str, nodes: str = "") -> str:
    return f"""def Material "{name}" {{
        token outputs:surface.connect = </{name}/surface.outputs:surface>
        def Shader "surface" {{
            uniform token info:id = "UsdPreviewSurface"
            float inputs:ior = 1
            token outputs:surface
            {inputs}
        }}
        {nodes}
    }}\n"""


def tga(width: int, *greys: int) -> bytes:
    return struct.pack("<BBB9xHHBB", 0, 0, 3, width, len(greys) // width, 8, 32) + bytes(greys)


class Usd(ReaderTest):
    def test_composition_instances_and_what_is_not_shown(self) -> None:
        put_stage(f'def Xform "part" {{ def Mesh "square" {{ {SQUARE} }}\n}}', 'defaultPrim = "part"', "part.usda")
        put_stage(
            f"""
            def Xform "one" (references = @part.usda@; instanceable = true) {{ {moved(0, 0, -3)} }}
            def Xform "two" (references = @part.usda@; instanceable = true) {{ {moved(0, 0, 1)} }}
            def Xform "varied" (variantSets = "size"; variants = {{ string size = "small" }}) {{
                variantSet "size" = {{
                    "small" {{ def Cube "box" {{ double size = 1\n}}\n}}
                    "large" {{ def Cube "box" {{ double size = 2\n}}\n}}
                }}
            }}
            def Cube "unseen" {{ token visibility = "invisible"\n}}
            def Xform "stand_in" {{ uniform token purpose = "proxy"\n def Cube "box" {{}}\n}}
            class Cube "abstract" {{}}
            def Xform "far" {{ {moved(50, 0, 0)}
                def Mesh "concave" {{
                    int[] faceVertexCounts = [4, 3]
                    int[] faceVertexIndices = [0, 1, 2, 3, 0, 1, 3]
                    int[] holeIndices = [1]
                    point3f[] points = [(2, 0, 0), (0.5, 0.5, 0), (0, 2, 0), (0, 0, 0)]
                    uniform token[] xformOpOrder = ["!resetXformStack!"]
                }}
            }}
            def PointInstancer "many" {{ {moved(0, 10, 0)}
                rel prototypes = [</many/kinds/square>]
                int[] protoIndices = [0, 0, 0]
                point3f[] positions = [(0, 0, 0), (5, 0, 0), (90, 0, 0)]
                float3[] scales = [(1, 1, 1), (2, 2, 2), (1, 1, 1)]
                int64[] invisibleIds = [2]
                over "kinds" {{ def "square" (references = @part.usda@) {{ {moved(1, 0, 0)} }}\n}}
            }}""",
            'upAxis = "Z"\nmetersPerUnit = 0.5',
        )
        found = self.info("a.usda")
        self.assertEqual([found[key] for key in ("triangles", "area", "instances", "meshes")], [22, 35, 6, 4])
        self.assertEqual([*found["bounds_min"], *found["bounds_max"]], [-1, -1, -3, 9, 12, 1])
        self.assertEqual(sorted(found["variants"]), ["large", "small"])
        # A scene has Y up, and metres.
        Path("a.ini").write_text("[world]\ncolor = 1\n[object a]\nfile = a.usda\nvariant = large\n")
        found = self.info("a.ini")
        self.assert_near(
            [found["area"], *found["bounds_min"], *found["bounds_max"]], [53 / 4, -0.5, -1.5, -6, 4.5, 0.5, 0.5], 1e-9
        )

    def test_solids_have_their_areas(self) -> None:
        put_stage(
            "".join(f'def {kind} "a{kind}" {{}}\n' for kind in ("Sphere", "Cylinder", "Cone", "Capsule", "Plane"))
        )
        self.assert_near([self.info("a.usda")["area"] / (math.pi * (4 + 6 + 1 + 5**0.5 + 2) + 4)], [1], 2e-3)

    def test_subsets_and_textures_in_a_package(self) -> None:
        nodes = """
            def Shader "image" {
                uniform token info:id = "UsdUVTexture"
                asset inputs:file = @maps/a.tga@
                token inputs:sourceColorSpace = "raw"
                float2 inputs:st.connect = </mapped/shift.outputs:result>
                float4 inputs:scale = (0.5, 0.5, 0, 1)
                float3 outputs:rgb
            }
            def Shader "shift" {
                uniform token info:id = "UsdTransform2d"
                float2 inputs:in.connect = </mapped/reader.outputs:result>
                float inputs:rotation = 90
                float2 inputs:translation = (1, 0.5)
                float2 outputs:result
            }
            def Shader "reader" {
                uniform token info:id = "UsdPrimvarReader_float2"
                string inputs:varname = "map"
                float2 outputs:result
            }"""
        black = "color3f inputs:diffuseColor = (0, 0, 0)\ncolor3f inputs:emissiveColor"
        put_stage(
            camera(2)
            + material("blue", black + " = (0, 0, 3)")
            + material("mapped", black + ".connect = </mapped/image.outputs:rgb>", nodes)
            + """
            def Mesh "halves" {
                rel material:binding = </blue>
                int[] faceVertexCounts = [4, 4]
                int[] faceVertexIndices = [0, 1, 4, 3, 1, 2, 5, 4]
                point3f[] points = [(-9, -9, 0), (0, -9, 0), (9, -9, 0), (-9, 9, 0), (0, 9, 0), (9, 9, 0)]
                texCoord2f[] primvars:map = [(0.25, 0.25), (0, 0)] (interpolation = "faceVarying")
                int[] primvars:map:indices = [1, 1, 1, 1, 0, 0, 0, 0]
                def GeomSubset "right" {
                    uniform token familyName = "materialBind"
                    int[] indices = [1]
                    rel material:binding = </mapped>
                }
            }"""
        )
        with zipfile.ZipFile("a.usdz", "w") as package:
            package.write("a.usda")
            package.writestr("maps/a.tga", tga(2, 0, 204, 0, 0))
        self.assert_near(self.mean_color("a.usdz", "--set", "world.color=0"), [0.2, 0.2, 1.5], 0.01)

    def test_lights_give_the_irradiance_of_their_closed_forms(self) -> None:
        # Each light gives 1 in one channel to a white floor. The lamps are small enough to count as points.
        floor = camera() + material("white", "color3f inputs:diffuseColor = (1, 1, 1)")
        floor += f'def Mesh "floor" {{ {SQUARE} rel material:binding = </white>\n}}\n'
        at_ten = f"float inputs:intensity = {100 * math.pi}\n{moved(0, 0, 10)}bool inputs:normalize = 1\n"
        put_stage(
            floor
            + f"""
            def RectLight "a" {{ color3f inputs:color = (1, 0, 0)\n{at_ten} float inputs:width = 0.3\n}}
            def SphereLight "b" {{ color3f inputs:color = (0, 4, 0)\n{at_ten} }}
            def DistantLight "c" {{ color3f inputs:color = (0, 0, 1)
                float inputs:intensity = {1 / 4 / math.sin(math.radians(1)) ** 2}
                float inputs:exposure = 2
                float inputs:angle = 2
            }}"""
        )
        self.assert_near(self.mean_color("a.usda", samples=64), [1, 1, 1], 0.02)
        Path("sky.tga").write_bytes(tga(4, 0, 255, 255, 0))
        put_stage(
            floor
            + f"""
            def DiskLight "a" {{ color3f inputs:color = (401, 0, 0)\n{moved(0, 0, 10)} }}
            def CylinderLight "b" {{ color3f inputs:color = (0, {math.pi}, 0)\n{at_ten} float inputs:radius = 0.05\n}}
            def DomeLight "c" {{ color3f inputs:color = (0, 0, 1)\n asset inputs:texture:file = @sky.tga@\n}}"""
        )
        # The map's bright middle lies towards +Z. Filtering halves it at the horizon, which costs 5%.
        self.assert_near(self.mean_color("a.usda", samples=256), [1, 1, 0.95], 0.025)

    def test_transforms_and_visibility_are_animated(self) -> None:
        glow = "color3f inputs:diffuseColor = (0, 0, 0)\ncolor3f inputs:emissiveColor = (1, 1, 1)"
        put_stage(
            camera(2)
            + material("glow", glow)
            + f"""
            def Mesh "square" {{ {SQUARE} rel material:binding = </glow>
                double3 xformOp:translate.timeSamples = {{ 100: (-1.5, 0, 0), 130: (0, 0, 0) }}
                uniform token[] xformOpOrder = ["xformOp:translate"]
                token visibility.timeSamples = {{ 100: "inherited", 130: "invisible" }}
            }}""",
            "timeCodesPerSecond = 240",
        )
        settings = ["--set", "world.color=0", "--set", "film.filter=box"]
        self.render("a.usda", "--animate", "--size", "8x8", "--samples", "16", *settings, "-o", "{frame}.exr")
        frames = sorted(Path().glob("*.exr"))
        self.assert_near([self.info(str(frame))["mean_rgb"][0] for frame in frames], [0.25, 0.5, 0.75, 0], 0.01)

    def test_what_is_left_out_warns_and_other_folders_are_refused(self) -> None:
        os.mkdir("model")
        put_stage('def Cube "secret" {}', path="private.usda")
        put_stage(
            'def Cube "a" {}\ndef BasisCurves "hair" {}\ndef "b" (references = @gone.usda@) {}', path="model/a.usda"
        )
        self.assert_refused(["info", "model/a.usda", "--strict"], "/hair: each BasisCurves is left out", "gone.usda")
        put_stage("", "subLayers = [@../private.usda@]", "model/a.usda")
        self.assert_refused(["info", "model/a.usda"], "private.usda", "--allow-path")
        self.assertEqual(self.info("model/a.usda", "--allow-path", ".")["triangles"], 12)

    def test_refusals(self) -> None:
        put_stage(f'def Mesh "square" {{ {SQUARE} }}')
        self.assert_damage_is_refused("a.usda", 1)
        self.assert_absence_is_refused("a.usda", "/add' usd")
        put_stage(f'def Mesh "square" {{ {SQUARE.replace("3]", "4]")} }}')
        self.assert_refused(["info", "a.usda"], "a.usda", "/square do not fit its points")
