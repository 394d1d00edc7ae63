"""PyTorch itself. These tests are skipped where it is not installed."""

import doctest

import numpy as np
import pytest
from pages import PAGES, python_blocks, run_session

import pathsweep as ps

torch = pytest.importorskip("torch")
soft = pytest.importorskip("pathsweep.torch").soft


@pytest.fixture
def stack(rng):
    return torch.tensor(rng.random((3, 4, 6)), requires_grad=True)


def test_the_docstring():
    session = doctest.DocTestParser().get_doctest(soft.__doc__, {}, "soft", None, None)
    assert doctest.DocTestRunner().run(session) == (0, 5)


def test_the_examples_in_the_docs():
    blocks = [block for page in PAGES for block in python_blocks(page)]
    run_session("\n".join(block for block in blocks if "import torch" in block), "docs", {})


@pytest.mark.parametrize("rules", [{}, {"goal": "max"}, {"weights": [2, 1, 1], "band": 1}])
def test_the_gradient_by_finite_differences(stack, rules):
    shapes = torch.tensor([(4, 6), (2, 5), (1, 1)])
    assert torch.autograd.gradcheck(lambda it: soft(it, "dtw", 0.3, shapes, **rules), stack)


def test_the_gradient_reaches_whatever_made_the_grid(rng):
    x, y = torch.tensor(rng.random((2, 1, 5, 3)), requires_grad=True)
    assert torch.autograd.gradcheck(lambda it: soft(torch.cdist(it, y) ** 2, "dtw"), x)


@pytest.mark.parametrize("dtype", [torch.float64, torch.float32, torch.bfloat16])
def test_padding_is_never_read(stack, dtype):
    padded = stack.detach().to(dtype)
    padded[1, 2:] = np.nan
    scores = soft(padded.requires_grad_(), "dtw", shapes=[(4, 6), (2, 6), (4, 6)])
    scores[1].backward()
    expected = ps.soft(padded[1, :2], "dtw", gradient=True)
    assert scores[1] == torch.tensor(expected.score, dtype=dtype)
    assert torch.equal(padded.grad[1, :2], torch.from_numpy(expected.gradient).to(dtype))
    assert not padded.grad[1, 2:].any()
    assert not padded.grad[::2].any()


def test_a_gradient_that_would_be_lost_is_an_error(stack):
    with pytest.raises(ps.InputError, match="`penalties` needs a gradient"):
        soft(stack, "dtw", penalties=[0, stack[0], 0])
    (gradient,) = torch.autograd.grad(soft(stack, "dtw").sum(), stack, create_graph=True)
    with pytest.raises(NotImplementedError, match="second derivative"):
        (gradient * stack).sum().backward()


def test_a_bad_item_is_named(stack):
    with pytest.raises(ps.NoPathError, match="item 0"):
        soft(stack, "align")


def test_compile(stack):
    def loss(value):
        value = value * 2
        paths = ps.maximum_path(value, torch.ones_like(value))
        scores = [ps.solve(value[0], "dtw").score, ps.solve_batch(value, band=1)[1].score]
        scores += [ps.solve(ps.pairwise(value[0], value[1]), ps.Rules("dtw", band=2)).score]
        scores += [ps.forced_align(-value[0], torch.tensor([1, 2])).score]
        return (paths * value).sum() + sum(scores) + soft(value, "dtw", 0.5).sum()

    compiled, plain = torch.compile(loss, backend="aot_eager")(stack), loss(stack)
    torch.testing.assert_close(compiled, plain)
    torch.testing.assert_close(*(torch.autograd.grad(it, stack) for it in (compiled, plain)))
