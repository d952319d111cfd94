"""Meshes as users bring them, and the VTK files of their results."""

import meshio
import numpy as np
import pytest

# A square of 10 m around a node in its middle.
NODES = {1: (0, 0, -1), 2: (10, 0, -1), 3: (10, 10, -1), 4: (0, 10, -1), 5: (5, 5, -4)}
TRIANGLES = [(1, 2, 5), (2, 3, 5), (3, 4, 5), (4, 1, 5)]


def gmsh(nodes=NODES, triangles=TRIANGLES, number=lambda node: node):
    lines = ["$MeshFormat\n2.2 0 8\n$EndMeshFormat"]
    lines += ['$PhysicalNames\n2\n1 7 "river"\n1 8 "sea"\n$EndPhysicalNames', f"$Nodes\n{len(nodes)}"]
    lines += [f"{number(node)} {x} {y} {z}" for node, (x, y, z) in nodes.items()]
    lines += ["$EndNodes", f"$Elements\n{len(triangles) + 2}"]
    lines += [f"1 1 2 7 1 {number(1)} {number(4)}", f"2 1 2 8 2 {number(2)} {number(3)}"]
    lines += [f"{11 + k} 2 0 " + " ".join(str(number(n)) for n in t) for k, t in enumerate(triangles)]
    return "\n".join([*lines, "$EndElements\n"])


def case(mesh="mesh.msh", boundary="river = { discharge = 2.0 }", initial="level = 0.0"):
    terrain = f'[terrain]\nmesh = "{mesh}"\nmanning = 0.03\n'
    return f"{terrain}[initial]\n{initial}\n[time]\nend = 5\n[boundary]\n{boundary}\n"


def depths(folder):
    return meshio.read(folder.out / "flood_5s.vtu").cell_data["depth"][0]


def test_every_form_of_a_mesh_gives_the_same_flood(folder):
    folder.write("mesh.msh", gmsh())
    assert "have no condition, and so are walls: sea" in folder.run(case())
    clean = depths(folder)
    assert 25 * clean.sum() == pytest.approx(200 + 10)
    assert np.nanmean(folder.map("depth_5s.tif")) == pytest.approx(2.1, abs=0.05)

    mirrored = [t[::-1] if k % 2 else t for k, t in enumerate(TRIANGLES)]
    folder.write("mesh.msh", gmsh(triangles=mirrored, number=lambda node: 1000 - 7 * node))
    folder.run(case(boundary="7 = { discharge = 2.0 }"))
    np.testing.assert_allclose(depths(folder), clean, rtol=1e-12)

    folder.write("a.node", "5 2 1 0\n" + "".join(f"{n} {x} {y} {z}\n" for n, (x, y, z) in NODES.items()))
    folder.write(
        "a.ele", "4 3 0\n" + "".join(f"{k} {a} {b} {c}\n" for k, (a, b, c) in enumerate(TRIANGLES, 1))
    )
    folder.write("a.edge", "1 1\n1 4 1 7\n")
    folder.run(case("a.node", "7 = { discharge = 2.0 }"))
    np.testing.assert_allclose(depths(folder), clean, rtol=1e-12)


@pytest.mark.parametrize("form", ["gmsh22", "gmsh"])
@pytest.mark.parametrize("binary", [False, True])
def test_gmsh_files_of_another_writer_are_read(folder, form, binary):
    mesh = meshio.Mesh(np.array(list(NODES.values()), float), [("triangle", np.array(TRIANGLES) - 1)])
    meshio.write(folder.path / "mesh.msh", mesh, form, binary=binary)
    folder.write("depth.csv", "cell,depth\n3,2.0\n")
    folder.run(case(boundary="", initial='depth = "depth.csv"') + "[output]\nevery = 5")
    assert list(meshio.read(folder.out / "flood_0s.vtu").cell_data["depth"][0]) == [0, 0, 2, 0]
    assert folder.balance()["stored"] == pytest.approx(50)


def test_a_mesh_takes_its_bed_from_a_raster(folder):
    folder.write("mesh.msh", gmsh())
    folder.geotiff("dem.tif", [[-1, -2, -3]], cell=(10 / 3, 10), origin=(0, 0))
    folder.run(case(boundary="").replace("manning", 'dem = "dem.tif"\nmanning'))
    np.testing.assert_allclose(depths(folder), [2, 8 / 3, 2, 4 / 3])


@pytest.mark.parametrize(
    ("mesh", "boundary", "message"),
    [
        (gmsh(NODES | {5: (12, 5, -4)}), "", "element 12 is tangled"),
        (gmsh(NODES | {5: (5, 10, -4)}), "", "element 13 has no area"),
        (
            gmsh(),
            'sea = "outflow"\n8 = { level = 1 }',
            "boundary.8 gives a second condition, after boundary.sea",
        ),
        (gmsh(), 'rivr = "outflow"', 'did you mean "river"?'),
    ],
)
def test_a_mistake_is_named(folder, mesh, boundary, message):
    folder.write("mesh.msh", mesh)
    assert message in folder.run(case(boundary=boundary), status=2)


def plain(columns, rows, size):
    """Squares from the origin, each cut in two."""
    nodes = {
        1 + i + j * (columns + 1): (i * size, j * size, 0)
        for j in range(rows + 1)
        for i in range(columns + 1)
    }
    firsts = [1 + i + j * (columns + 1) for j in range(rows) for i in range(columns)]
    triangles = [
        t for a in firsts for t in [(a, a + 1, a + columns + 2), (a, a + columns + 2, a + columns + 1)]
    ]
    return gmsh(nodes, triangles)


@pytest.mark.parametrize(("size", "slant"), [(10, 0), (10, 0.37), (10, 1), (2, 0.37), (0.8, 1)])
@pytest.mark.parametrize(("river", "floods"), [(1.6, False), (2.6, True)])
def test_a_mesh_keeps_a_levee_that_lies_between_its_nodes(folder, size, slant, river, floods):
    y, x = np.mgrid[39.5:0:-1, 0.5:80]
    folder.geotiff("dem.tif", 2 * (abs(x - 24.6 - slant * y) < 0.5), cell=(1, 1), origin=(0, 0))
    folder.write("mesh.msh", plain(round(80 / size), round(40 / size), size))
    folder.write("points.csv", "id,x,y\nriver,3,20\nbehind,78,3\n")
    # A spring slowly fills the land before the levee to about the level `river`.
    area = 40 * (24.6 + slant * 20)
    folder.write("spring.csv", f"t,q\n0,{river * area / 200}\n200,0\n")
    text = case(boundary="", initial="").replace("manning", 'dem = "dem.tif"\nmanning')
    text += '[[inflow]]\nx = 5\ny = 20\nradius = 15\ndischarge = "spring.csv"\ninterpolation = "step"\n'
    said = folder.run(text + '[gauges]\nfile = "points.csv"', "--set", "time.end=260")
    assert "edges of the mesh take a crest" in said
    peaks = {row["id"]: float(row["max_level"]) for row in folder.table("peaks.csv")}
    assert (peaks["behind"] > 0) == floods
    assert peaks["river"] > 1.4


def test_a_building_between_the_nodes_is_no_dam(folder):
    bed = np.zeros((20, 40))
    bed[3:6, 14:17] = 5
    folder.geotiff("dem.tif", bed, cell=(1, 1), origin=(0, 0))
    folder.write("mesh.msh", plain(4, 2, 10))
    assert "crest" not in folder.run(case(boundary="").replace("manning", 'dem = "dem.tif"\nmanning'))
