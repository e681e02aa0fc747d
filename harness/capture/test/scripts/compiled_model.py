"""A layer under torch.compile, forward and backward, against the same in eager mode."""

import torch


def loss(x, weight):
    shift = torch.arange(x.shape[1], device="cuda")
    return (
        (torch.nn.functional.layer_norm(x, x.shape[1:]) * weight + shift).tanh().softmax(1).amax()
    )


torch.manual_seed(0)
x = torch.randn(4, 48, device="cuda")
weight = torch.randn(48, device="cuda", requires_grad=True)
compiled, eager = torch.compile(loss, fullgraph=True)(x, weight), loss(x, weight)
torch.testing.assert_close(compiled, eager)
torch.testing.assert_close(*(torch.autograd.grad(each, weight) for each in (compiled, eager)))
