"""Tests as written for a GPU. All pass on one, and EmulateTest.cpp runs them without."""

import copy
import threading

import pytest
import torch
import triton
import triton.language as tl
from triton.experimental import gluon
from triton.experimental.gluon import language as gl
from triton.tools.tensor_descriptor import TensorDescriptor


@triton.jit
def double(x, out, n, BLOCK: tl.constexpr = 128):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(out + at, 2 * tl.load(x + at, at < n), at < n)


def doubled(x):
    assert x.is_cuda
    out = torch.empty_like(x)
    double[(triton.cdiv(x.numel(), 128),)](x, out, x.numel())
    return out


def ramp(n=100):
    return torch.arange(n, device="cuda", dtype=torch.float32)


def test_the_device_describes_itself():
    properties = torch.cuda.get_device_properties(0)
    driver = triton.runtime.driver.active
    assert torch.cuda.is_available()
    assert driver.get_current_target().arch == 10 * properties.major + properties.minor
    count = driver.utils.get_device_properties(0)["multiprocessor_count"]
    assert count == properties.multi_processor_count > 1
    assert ramp().device == driver.get_active_torch_device()


def test_a_tensor_is_where_it_was_put_and_a_move_copies_it():
    host = torch.ones(4)
    there = host.cuda()
    there += 1
    assert host.tolist() == [1] * 4
    assert there.to("cuda") is there
    assert [t.is_cuda for t in (host, host + 1, there.cpu(), torch.from_numpy(host.numpy()))] == [
        False
    ] * 4
    assert all(t.is_cuda for t in (there * 2, there[1:], host.to(there), there.new_zeros(1)))
    layer = torch.nn.Linear(2, 2).to("cuda")
    assert copy.deepcopy(layer).weight.is_cuda
    assert not layer.cpu().weight.is_cuda
    with torch.device("cuda"):
        assert torch.zeros(1).is_cuda


def test_seeds_streams_autocast_and_wide_products_work():
    def draw():
        return torch.rand(4, device="cuda", generator=torch.Generator("cuda").manual_seed(1))

    with torch.cuda.stream(torch.cuda.Stream()), torch.autocast("cuda"):
        assert torch.equal(draw(), draw())
        assert (draw()[None] @ draw()[:, None]).dtype == torch.float16
    halves = ramp(4).half().view(2, 2)
    assert torch.mm(halves, halves, out_dtype=torch.float32).tolist() == [[2, 3], [6, 11]]
    torch.cuda.synchronize()


def test_a_launch_returns_its_kernel():
    x, out = ramp(), ramp()
    compiled = double[(1,)](x, out, 100)
    assert 0 < compiled.n_regs < 64
    compiled[(1, 1, 1)](out, out, 100, 128)
    assert torch.equal(out, 4 * x)


def test_views_of_one_storage_alias():
    x = ramp(200)
    double[(1,)](x[1:], x[101:], 99)
    assert torch.equal(x[101:], 2 * ramp()[1:])


def test_anything_with_an_address_and_a_dtype_is_an_argument():
    class Wrapper:
        def __init__(self, tensor):
            self.dtype, self.data_ptr = tensor.dtype, tensor.data_ptr

    out = ramp()
    double[(1,)](Wrapper(ramp(101)[1:]), triton.reinterpret(out.view(torch.int32), tl.float32), 100)
    assert torch.equal(out, 2 * ramp() + 2)


def test_a_table_of_pointers_leads_to_other_tensors():
    @triton.jit
    def firsts(table, out):
        pointer = tl.load(table + tl.program_id(0)).to(tl.pointer_type(tl.float32))
        tl.store(out + tl.program_id(0), tl.load(pointer))

    parts, out = [ramp()[n:] for n in (3, 5, 7)], ramp(3)
    firsts[(3,)](torch.tensor([part.data_ptr() for part in parts], device="cuda"), out)
    assert out.tolist() == [3, 5, 7]


def test_the_autotuner_tries_each_configuration():
    seen = set()
    configs = [
        triton.Config({"BLOCK": size}, pre_hook=lambda args: seen.add(args["BLOCK"]))
        for size in (32, 64)
    ]
    out = ramp()
    triton.autotune(configs, ["n"])(double)[lambda meta: (128 // meta["BLOCK"],)](ramp(), out, 100)
    assert seen == {32, 64}
    assert torch.equal(out, 2 * ramp())


@pytest.mark.parametrize("padding", ["zero", "nan"])
def test_descriptors_from_the_host_pad_and_clip(padding):
    @triton.jit
    def move(source, target):
        target.store([0, 0], source.load([16, 0]))

    x, out = ramp(24 * 32).view(24, 32), torch.ones(12, 32, device="cuda")
    source = TensorDescriptor.from_tensor(x, [16, 32], padding=padding)
    move[(1,)](source, TensorDescriptor.from_tensor(out, [16, 32]))
    assert torch.equal(out[:8], x[16:])
    assert (out[8:].isnan() if padding == "nan" else out[8:] == 0).all()


def test_programs_take_turns_at_a_lock():
    @triton.jit
    def add_in_turn(total, lock):
        at = tl.arange(0, 128)
        while tl.atomic_cas(lock, 0, 1) == 1:
            pass
        tl.store(total + at, tl.load(total + at) + 1)
        tl.debug_barrier()
        tl.atomic_xchg(lock, 0)

    total = torch.zeros(128, device="cuda")
    add_in_turn[(300,)](total, torch.zeros(1, dtype=torch.int32, device="cuda"))
    assert total.eq(300).all()


def test_a_kernel_prints(capfd):
    @triton.jit
    def say(x):
        tl.device_print("x", tl.load(x + tl.arange(0, 32)))

    say[(1,)](ramp(32), num_warps=1)
    torch.cuda.synchronize()
    assert "pid (0, 0, 0) idx (31) x: 31.000000\n" in capfd.readouterr().out


def test_gluon_runs():
    @gluon.jit
    def relayout(x, out):
        wide: gl.constexpr = gl.BlockedLayout([4], [32], [1], [0])
        narrow: gl.constexpr = gl.BlockedLayout([1], [32], [1], [0])
        value = gl.convert_layout(gl.load(x + gl.arange(0, 128, wide)), narrow)
        gl.store(out + gl.arange(0, 128, narrow), value)

    out = torch.empty(128, device="cuda")
    relayout[(1,)](ramp(128), out, num_warps=1)
    assert torch.equal(out, ramp(128))


def test_a_backward_pass_and_a_thread_have_the_gpu_too():
    class Double(torch.autograd.Function):
        forward = staticmethod(lambda _, x: doubled(x))
        backward = staticmethod(lambda _, dy: doubled(dy * torch.ones(1, device="cuda")))

    x, results = ramp().requires_grad_(), []
    Double.apply(x).sum().backward()
    thread = threading.Thread(target=lambda: results.append(doubled(ramp())))
    thread.start()
    thread.join()
    assert x.grad.eq(2).all()
    assert torch.equal(results[0], 2 * ramp())


def test_an_op_of_the_dispatcher_has_the_gpu_too():
    @torch.library.custom_op("suite::doubled", mutates_args=(), device_types="cuda")
    def op(x: torch.Tensor) -> torch.Tensor:
        return doubled(x + torch.zeros(1, device="cuda"))

    op.register_kernel("cpu")(lambda x: x * 3)
    assert torch.equal(op(ramp()), 2 * ramp())
    assert op(torch.ones(1)).item() == 3


def test_pinned_saved_and_old_style_tensors_keep_their_places(tmp_path):
    pinned, out = torch.ones(100).pin_memory(), ramp()
    double[(1,)](pinned, out, 100)
    assert pinned.is_pinned() and out.eq(2).all()
    torch.save(out, tmp_path / "out")
    assert torch.load(tmp_path / "out").is_cuda
    assert not torch.load(tmp_path / "out", map_location="cpu").is_cuda
    old = torch.FloatTensor([1])
    old.cuda().zero_()
    assert old.item() == 1


def test_a_norm_sums_its_gradient_in_f32():
    bias = torch.zeros(8, dtype=torch.float16, device="cuda", requires_grad=True)
    x = torch.randn(8192, 8, device="cuda").half()
    torch.nn.functional.layer_norm(x, (8,), torch.ones_like(bias), bias).sum().backward()
    assert bias.grad.eq(8192).all()


def test_a_device_assertion_raises():
    """It is last, since it leaves a real GPU unusable."""

    @triton.jit(debug=True)
    def check(x):
        tl.device_assert(tl.load(x) > 0, "must be positive")

    check[(1,)](ramp()[1:])
    with pytest.raises(RuntimeError, match="device-side assert triggered"):
        check[(1,)](ramp())
        torch.cuda.synchronize()
