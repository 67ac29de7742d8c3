import json
import struct
from contextlib import suppress

import numpy as np
import pytest
import trimesh
from hypothesis import given
from hypothesis import strategies as st

import partwhole
from helpers import FILES, box, sphere
from partwhole import InputError
from partwhole.io.formats import ply
from partwhole.io.read import read_shape

EXPECTED = json.loads((FILES / "expected.json").read_text())
TRIANGLE = [[0, 0, 0], [1.5, 0, 0], [0, 2.5, -1]]


@pytest.fixture
def read(tmp_path):
    def read(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_shape(tmp_path / name)

    return read


@pytest.mark.parametrize("name", EXPECTED)
def test_reference_files(name):
    expected = EXPECTED[name]
    if "error" in expected:
        with pytest.raises(InputError) as error:
            partwhole.inspect(FILES / name)
        assert name in str(error.value) and expected["error"] in str(error.value)
    else:
        facts = partwhole.inspect(FILES / name)
        for key, value in expected.items():
            assert facts[key] == pytest.approx(value, rel=1e-7, abs=0)


@pytest.mark.parametrize(
    "suffix, options",
    [("off", {}), ("obj", {}), ("ply", {}), ("ply", {"encoding": "ascii"}), ("glb", {}), ("gltf", {})],
)
def test_trimesh_exports_keep_their_order(tmp_path, rng, suffix, options):
    mesh = sphere(subdivisions=1)
    order = rng.permutation(len(mesh.vertices))
    vertices, faces = mesh.vertices[order], np.argsort(order)[mesh.faces]
    trimesh.Trimesh(vertices, faces, process=False).export(tmp_path / f"a.{suffix}", **options)
    shape = read_shape(tmp_path / f"a.{suffix}")
    np.testing.assert_allclose(shape.vertices, vertices, atol=1e-7)
    np.testing.assert_array_equal(shape.faces, faces)


@pytest.mark.parametrize("kind", ["stl", "stl_ascii"])
def test_stl(tmp_path, kind):
    mesh = sphere(subdivisions=1)
    trimesh.Trimesh(mesh.vertices, mesh.faces).export(tmp_path / "a.stl", file_type=kind)
    shape = read_shape(tmp_path / "a.stl")
    np.testing.assert_allclose(shape.vertices[shape.faces], mesh.vertices[mesh.faces], atol=1e-7)


@pytest.mark.parametrize("name", ["a.pcd", "a.ply", "a.xyz"])
@pytest.mark.parametrize("options", [{}, {"write_ascii": True}, {"compressed": True}])
def test_open3d_point_clouds(o3d, tmp_path, rng, name, options):
    points = rng.normal(size=(200, 3)).round(2)
    cloud = o3d.geometry.PointCloud(o3d.utility.Vector3dVector(points))
    cloud.estimate_normals()
    cloud.paint_uniform_color([1, 0.5, 0])
    o3d.io.write_point_cloud(str(tmp_path / name), cloud, **options)
    np.testing.assert_allclose(read_shape(tmp_path / name).vertices, points, atol=1e-6)


def test_gltf_instances_mirrors_and_draco(tmp_path):
    scene = trimesh.Scene()
    scene.add_geometry(trimesh.creation.box(), geom_name="cube")
    mirrored = np.diag([-2.0, 2, 2, 1])
    mirrored[0, 3] = 5
    scene.graph.update("copy", matrix=mirrored, geometry="cube")
    for draco in (False, True):
        (tmp_path / "a.glb").write_bytes(trimesh.exchange.gltf.export_glb(scene, extension_draco=draco))
        shape = read_shape(tmp_path / "a.glb")
        assert trimesh.Trimesh(shape.vertices, shape.faces).volume == pytest.approx(1 + 8, rel=1e-3)


def test_gltf_names_its_missing_buffer(tmp_path):
    trimesh.creation.box().export(tmp_path / "a.gltf")
    for buffer in tmp_path.glob("*.bin"):
        buffer.unlink()
    with pytest.raises(InputError, match=r"\.bin"):
        read_shape(tmp_path / "a.gltf")


@pytest.mark.parametrize(
    "text",
    [
        "0;0;0\n1,5;0;0\n0;2,5;-1\n",
        "0 0 0\n1,5 0 0\n0 2,5 -1\n",
        "0,0 0,0 0,0\n1,5 0,0 0,0\n0,0 2,5 -1,0\n",
        '"0,0","0,0","0,0"\n"1,5",0,0\n0,"2,5",-1\n',
        "0, 0, 0,\r1.5, 0, 0,\r,,,\r0, 2.5, -1,\r",
        "\ufeffScan of 3 May\n\n3\n0\t0\t0\n1.5\t0\t0\n\n0\t2.5\t\N{MINUS SIGN}1",
        "//X Y Z R G B\n0 0 0 9 9 9\n1.5 0 0 9 9 9\n0 2.5 -1 9 9 9\n",
        "id,Z (mm),Y (mm),X (mm),note\n1,0,0,0,a\n2,0,0,1.5,b\n3,-1,2.5,0,c\n",
        "\N{FULLWIDTH DIGIT ZERO} 0 0\n1.5 0 0\n0 2.5 -1\n",
        ",x,y,z\n0,0,0,0\n1,1.5,0,0\n2,0,2.5,-1\n",
        "# 1 2 3\n0 0 0\nnan nan nan\n1.5e0 0 0 # note\n+0 2.5 -1\n",
    ],
)
def test_xyz_as_people_save_it(read, text):
    assert read("a.xyz", text).vertices.tolist() == TRIANGLE


@pytest.mark.parametrize(
    "name, text",
    [
        ("a.obj", "v 0 0 0 1 0 0\n  v 1,5 0 0\nv 0 2.5 \\\n -1\nvn 0 0 1\nl 1 2\nf 1//1 2//1 3//1 # x"),
        ("a.obj", "mtllib C:\\dir\\\nv 0 0 0\nv 1.5 0 0\nv 0 2.5 -1\nf -3 -2 -1\nv 9 9 9\n"),
        ("a.off", "3 2 0\n0 0 0\n1.5 0 0\n0 2.5 -1\n3 0 1 2 255 0 0\n2 0 1\n"),
        ("a.off", "STCNOFF 4 1\n0 0 0 1\n1.5 0 0 1\n0 2.5 -1 1\nnan 0 0\n3 0 1 2\n"),
        (
            "a.stl",
            "SOLID vertex 1 2 3\nFACET NORMAL 0 0 0\nOUTER LOOP\nVERTEX 0 0 0\nVERTEX 1.5 0 0\n"
            "VERTEX 0 2.5 -1\nENDLOOP\nENDFACET\nENDSOLID",
        ),
        (
            "a.ply",
            "ply\nformat ascii 1.0\nelement face 1\nproperty list uchar float uv\n"
            "property list uchar int vertex_index\nelement vertex 3\nproperty float z\nproperty float y\n"
            "property float x\nend_header\n2 .5 .5 3 0 1 2\n0 0 0\n0 0 1.5\n-1 2.5 0\n",
        ),
    ],
)
def test_meshes_as_programs_save_them(read, name, text):
    shape = read(name, text)
    assert shape.vertices[shape.faces].tolist() == [TRIANGLE]


def test_big_endian_ply_with_strips(read):
    header = (
        "ply\nformat binary_big_endian 1.0\nelement vertex 4\nproperty short x\nproperty short y\n"
        "property short z\nelement tristrips 1\nproperty list int int vertex_indices\nend_header\n"
    )
    body = struct.pack(">12h9i", 0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0, 8, 0, 1, 2, 3, -1, 0, 1, 3)
    assert read("a.ply", header.encode() + body).area_vectors().tolist() == [[0, 0, 0.5]] * 3


@pytest.mark.parametrize(
    "name, content, cause",
    [
        ("a.xyz", "0 0 0\n1 1\n", "row 2 has 2 values"),
        ("a.xyz", "x,y,z\nn/a,0,0\n1,1,1\n", "row 1: 'n/a' is not"),
        ("a.xyz", "0,0,0\n#DIV/0!,1,1\n", "spreadsheet error"),
        ("a.xyz", "0,0,0\n1,,1\n", "row 2, column 2"),
        ("a.xyz", "1 5 5 5\n2 6 5 5\n3 5 6 5\n4 5 5 6\n", "number the rows"),
        ("a.xyz", "0 0 0\n".encode("utf-16"), "UTF-8"),
        ("a.off", "OFF\n4000000000 1 0\n0 0 0\n", "promises 4000000000 vertices"),
        ("a.off", "OFF\n3 0 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n", "promises 0 faces"),
        ("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 0 1 2\n", "names vertex 0"),
        ("a.obj", "v 0 0 0\nv 1 O 0\n", "'O' is not a number"),
        ("a.obj", "<html>Not found</html>", "no points"),
        ("a.stl", bytes(80) + struct.pack("<I", 2**31) + bytes(50), "promises 2147483648 triangles"),
        ("a.stl", "solid\nfacet normal 0 0 0\nouter loop\nvertex 0 0 0\n", "cut short"),
        ("a.glb", b"glTF\2\0\0\0\xff\0\0\0", "promises 255 bytes"),
        ("a.fbx", "x", "convert it"),
    ],
)
def test_bad_files_name_their_cause(read, name, content, cause):
    with pytest.raises(InputError, match=cause):
        read(name, content)


@given(
    name=st.sampled_from(sorted(EXPECTED)),
    edits=st.lists(
        st.tuples(
            st.floats(0, 1), st.integers(0, 9), st.binary(max_size=4) | st.sampled_from([b"-1", b"9" * 12])
        ),
        min_size=1,
        max_size=3,
    ),
)
def test_damaged_files_give_a_sound_shape_or_a_clear_error(tmp_path_factory, name, edits):
    data = (FILES / name).read_bytes()
    for place, removed, added in edits:
        at = int(place * len(data))
        data = data[:at] + added + data[at + removed :]
    path = tmp_path_factory.getbasetemp() / name
    path.write_bytes(data)
    with suppress(InputError):
        assert np.isfinite(read_shape(path).compact().vertices).all()


def test_written_ply_is_exact_and_others_read_it(tmp_path):
    mesh = box(0.1, 0.2, 0.3)
    ply.write(tmp_path / "a.ply", mesh)
    for shape in (read_shape(tmp_path / "a.ply"), trimesh.load(tmp_path / "a.ply", process=False)):
        np.testing.assert_array_equal(shape.vertices, mesh.vertices)
        np.testing.assert_array_equal(shape.faces, mesh.faces)
