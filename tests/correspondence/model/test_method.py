from dataclasses import replace

import numpy as np
import pytest

from helpers import body, need_learn

need_learn()

import torch

from partwhole.correspondence.model import losses
from partwhole.correspondence.model.functional_map import least_squares_map
from partwhole.correspondence.model.network import Block, DiffusionNet
from partwhole.correspondence.model.operators import at_samples, at_vertices
from partwhole.correspondence.model.surface import Surface
from partwhole.correspondence.model.tensors import tensor
from partwhole.correspondence.model.working import Working
from partwhole.geometry.mesh.geodesics import keep_vertices
from partwhole.geometry.mesh.spectrum import eigenpairs
from partwhole.scanning.parts import punch_holes


@pytest.fixture(scope="module")
def mesh():
    return Working.of(body(0, 0), 1200).mesh


def surface(mesh):
    """Of every vertex."""
    return Surface.of(at_samples(mesh, at_vertices(mesh, 60), 10**6, is_part=True))


def test_the_network_has_as_many_parameters_as_the_released_one():
    assert sum(parameter.numel() for parameter in DiffusionNet().parameters()) == 494_720


def test_a_block_ignores_the_choice_of_tangent_axes_but_not_mirroring(mesh):
    torch.manual_seed(0)
    whole, block = surface(mesh), Block(128, 0).to(tensor([]).device)
    channels = whole.points @ tensor(np.random.default_rng(0).normal(size=(3, 128)))
    (u, v), angles = whole.gradients, 6 * torch.rand_like(whole.points[:, :1])
    turned = torch.stack([angles.cos() * u + angles.sin() * v, angles.cos() * v - angles.sin() * u])
    plain = block(whole, channels)
    torch.testing.assert_close(block(replace(whole, gradients=turned), channels), plain, atol=1e-4, rtol=0)
    assert (block(replace(whole, gradients=torch.stack([v, u])), channels) - plain).abs().max() > 0.01


def test_the_losses_favour_the_true_map_and_handedness_rejects_its_mirror_image(mesh, rng):
    torch.manual_seed(0)
    whole, part = surface(mesh), surface(punch_holes(mesh, 4, 0.16, rng)[0])
    true, mirrored = (
        torch.cdist(part.points * tensor([x, 1, 1]), whole.points).argmin(dim=1) for x in (1, -1)
    )
    one_hot = torch.eye(len(whole.points), device=true.device)
    right, wrong = one_hot[true], one_hot[true[torch.randperm(len(true))]]
    masked, unmasked = (losses.gromov_loss(whole, part, right, wormhole) for wormhole in (True, False))
    assert masked < unmasked < 0.1 * losses.gromov_loss(whole, part, wrong, True)
    assert losses.gromov_loss(whole, whole, one_hot, False) < 1e-9
    same = losses.induced_map(whole, whole, one_hot)
    assert losses.orthogonality_loss(same, whole, whole) < 1e-6
    assert losses.handedness(part, whole.points[true], whole.normals[true]) > 0.4
    assert losses.handedness(part, whole.points[mirrored], whole.normals[mirrored]) < -0.4


def test_the_softmax_damps_a_wrong_match_exponentially():
    # The supplement's example: similarities of 0.5 and 0.7.
    of_whole = tensor([[0.5, 0.75**0.5], [0.7, 0.51**0.5]])
    assert float(losses.soft_map(of_whole, tensor([[1.0, 0]]), 0.01)[0, 0]) == pytest.approx(
        np.exp(-20), rel=1e-3
    )


def test_the_layers_map_is_the_ideal_map_plus_a_term_from_the_missing_region(mesh, rng):
    areas, _, whole_basis = eigenpairs(mesh, 20)
    features = np.sin(mesh.vertices @ rng.normal(0, 15, (3, 200)) + rng.random(200))  # perfect: same on both
    sizes = []
    for share in (0.95, 0.8, 0.6):
        part, kept = keep_vertices(mesh, mesh.vertices[:, 1] > np.quantile(mesh.vertices[:, 1], 1 - share))
        part_areas, _, part_basis = eigenpairs(part, 20)
        of_part = part_basis.T * part_areas @ features[kept]
        solved = least_squares_map(
            torch.tensor(of_part), torch.tensor(whole_basis.T * areas @ features)
        ).numpy()

        lost = areas.copy()
        lost[kept] -= part_areas
        tail = of_part.T @ np.linalg.inv(of_part @ of_part.T)
        ideal = whole_basis[kept].T * part_areas @ features[kept] @ tail
        error = whole_basis.T * lost @ features @ tail
        np.testing.assert_allclose(solved, ideal + error, atol=1e-8)
        sizes.append(np.linalg.norm(error))
    assert 0 < sizes[0] < sizes[1] < sizes[2]


def test_the_regularised_map_is_a_minimum():
    torch.manual_seed(0)
    source, target, penalty = torch.rand(3, 8, 8, dtype=torch.float64)
    found = least_squares_map(source, target, penalty).requires_grad_()
    ((found @ source - target).square().sum() + (penalty * found**2).sum()).backward()
    assert found.grad.abs().max() < 1e-9
