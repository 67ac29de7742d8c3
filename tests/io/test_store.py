import h5py
import numpy as np
import pytest

from partwhole import InputError
from partwhole.io import store


def test_records_come_back_whole_and_in_order(tmp_path, rng):
    record = {"big": rng.random((5000, 3)), "none": np.empty((0, 3)), "a/b": 2, "names": ["é", "b c"]}
    store.write_each(tmp_path / "a.h5", (record | {"number": number} for number in range(12)))
    found = list(store.read_each(tmp_path / "a.h5"))
    assert [each["number"] for each in found] == list(range(12))
    for name, value in record.items():
        np.testing.assert_array_equal(found[11][name], value)


def test_a_failed_write_leaves_the_old_file(tmp_path):
    store.write(tmp_path / "a.h5", {"x": 1})
    with pytest.raises(TypeError):
        store.write(tmp_path / "a.h5", {"x": 2, "y": object()})
    assert store.read(tmp_path / "a.h5") == {"x": 1}
    assert [path.name for path in tmp_path.iterdir()] == ["a.h5"]


def test_other_versions_and_damage_are_named(tmp_path, rng):
    path = tmp_path / "a.h5"
    store.write(path, {"x": rng.random(50_000)})
    data = bytearray(path.read_bytes())
    with h5py.File(path, "r+") as file:
        file.attrs["partwhole_format"] = 99
    with pytest.raises(InputError, match=r"a\.h5: has format version 99"):
        store.read(path)
    data[len(data) // 2] ^= 1
    path.write_bytes(data)
    with pytest.raises(InputError, match=r"a\.h5"):
        store.read(path)


def test_no_flipped_bit_gives_a_wrong_number(tmp_path, rng):
    path, record = (
        tmp_path / "a.h5",
        {"small": rng.random(40), "large": np.arange(9000), "name": "text", "n": 3},
    )
    store.write(path, record)
    data, refused = path.read_bytes(), 0
    for place in range(0, len(data), 23):
        path.write_bytes(data[:place] + bytes([data[place] ^ 4]) + data[place + 1 :])
        try:
            np.testing.assert_equal(
                store.read(path), {name: np.asarray(value) for name, value in record.items()}
            )
        except InputError:
            refused += 1
    assert refused > 50


def test_a_mesh_in_a_librarys_place_is_not_called_damaged(tmp_path):
    (path := tmp_path / "scan.ply").write_text("ply\n")
    with pytest.raises(InputError, match="not a partwhole file; a library or weights belong here"):
        store.read(path)
