"""Random GLSL shaders, compiled to SPIR-V, preprocessed, or dumped as syntax trees."""

import random
from pathlib import Path

from harness.corpus import Grammar, Plan

HEADER = """#version 450
#define SATURATE(x) clamp(x, 0.0, 1.0)
#define BLEND(a, b, t) mix(a, b, SATURATE(t))
struct Light { vec3 position; vec3 colour; float range; };
layout(binding = 0) uniform Scene { mat4 view; mat3 basis; Light lights[8]; int mode; } scene;
layout(binding = 1) uniform sampler2D albedo;
"""
ENTRY_POINTS = {
    "frag": "layout(location = 0) in vec3 normal;\nlayout(location = 0) out vec4 target;\n"
    "void main() { vec3 v = normal; CALLS target = vec4(v, 1.0); }\n",
    "vert": "layout(location = 0) in vec3 position;\n"
    "void main() { vec3 v = position; CALLS gl_Position = scene.view * vec4(v, 1.0); }\n",
    "comp": "layout(local_size_x = 64) in;\nlayout(binding = 2) buffer Data { vec3 points[]; };\n"
    "void main() { uint id = gl_GlobalInvocationID.x; vec3 v = points[id];"
    " CALLS points[id] = v; }\n",
}
# F, V, I and B are replaced by a float, vec3, int and bool expression, and S by a statement.
LEAVES = {
    "F": ["f", "f", "v.x", "v.z", "0.25", "1.5", "scene.lights[i & 7].range"],
    "V": ["v", "v", "v.zyx", "vec3(0.2, 0.7, 0.1)", "scene.lights[i & 7].colour"],
    "I": ["i", "3", "scene.mode"],
    "B": ["f > 0.5", "i != 2"],
    "S": ["f += v.y;", "v *= f;", "i++;"],
}
PRODUCTIONS = {
    "F": ["(F + F)", "F * F", "dot(V, V)", "length(V)", "max(F, F)", "SATURATE(F)", "sin(F)",
          "(B ? F : F)", "float(I)", "pow(F, 2.2)"],
    "V": ["(V - V)", "V * F", "normalize(V)", "cross(V, V)", "BLEND(V, V, F)", "scene.basis * V",
          "vec3(F, F, F)", "textureLod(albedo, (V).xy, F).rgb"],
    "I": ["(I + I)", "(I >> 1)", "int(F)", "min(I, I)"],
    "B": ["F < F", "I == I", "(B && B)", "any(lessThan(V, V))"],
    "S": ["f = F;", "v = V;", "v += V;", "{ float t = F; v.xy *= t; }", "if (B) { S S } else { S }",
          "for (int n = 0; n < I; n++) { S S }", "switch (I) { case 0: S break; default: S }"],
}

# (seed, weights of the statements, then the options, stage and function count of each command)
SPIRV = ["-V", "-o", "/dev/stdout"]
TRAIN = (
    1601,
    [4, 4, 3, 2, 2, 1, 1],
    [(SPIRV, "frag", 450), (SPIRV, "vert", 200), (["-i"], "comp", 60), (["-E"], "frag", 150)],
)
TEST = (
    1602,
    [3, 5, 2, 3, 3, 2, 1],
    [(SPIRV, "comp", 300), (SPIRV, "frag", 300), (["-i"], "vert", 40), (["-E"], "vert", 200)],
)


def generate(kind: str, output_directory: Path) -> None:
    seed, weights, commands = TRAIN if kind == "train" else TEST
    divisor = 8 if kind == "small" else 1
    rng, plan = random.Random(seed), Plan(output_directory)
    grammar = Grammar(rng, LEAVES, PRODUCTIONS, {"S": weights})

    def make_function(index: int) -> str:
        statements = range(rng.randint(3, 12))
        body = "\n".join(grammar.expand_symbol("S", rng.randint(2, 5)) for _ in statements)
        return f"vec3 shade{index}(vec3 v, float f, int i) {{\n{body}\nreturn v * f;\n}}\n"

    for index, (options, stage, function_count) in enumerate(commands):
        indices = range(function_count // divisor)
        calls = "".join(f"v = shade{i}(v, v.x, {i});\n" for i in indices)
        main = ENTRY_POINTS[stage].replace("CALLS", calls)
        shader = HEADER + "".join(map(make_function, indices)) + main
        plan.add_command("--quiet", *options, plan.write_file(f"{index}.{stage}", shader))
