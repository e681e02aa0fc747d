"""Causal flash attention, forward, in f16, bf16 and fp8.

Its arguments, all optional, are the batch, the heads and the length.
"""

import sys

import torch
import triton
import triton.language as tl


@triton.jit
def attend(
    out, total, peak, q, k_ptrs, v_ptrs, queries, begin, end, length, scale, k_step, v_step,
    KEYS: tl.constexpr, MASKED: tl.constexpr,
):  # fmt: skip
    for start in range(begin, end, KEYS):
        start = tl.multiple_of(start, KEYS)
        keys = start + tl.arange(0, KEYS)
        k = tl.load(k_ptrs + start * k_step, mask=keys[:, None] < length, other=0.0)
        scores = tl.dot(q, tl.trans(k)) * scale
        if MASKED:
            scores = tl.where(queries[:, None] >= keys[None, :], scores, -float("inf"))
        new_peak = tl.maximum(peak, tl.max(scores, 1))
        weights = tl.exp2(scores - new_peak[:, None])
        decay = tl.exp2(peak - new_peak)
        total = total * decay + tl.sum(weights, 1)
        v = tl.load(v_ptrs + start * v_step, mask=keys[:, None] < length, other=0.0)
        out = tl.dot(weights.to(v.dtype), v, out * decay[:, None])
        peak = new_peak
    return out, total, peak


@triton.jit
def attention(
    Q, K, V, Out, LogSum, scale, length, head_step, qk_step, v_step, v_feature,
    QUERIES: tl.constexpr, KEYS: tl.constexpr, FEATURES: tl.constexpr,
):  # fmt: skip
    first = tl.program_id(0) * QUERIES
    head = tl.program_id(1).to(tl.int64) * head_step
    queries = first + tl.arange(0, QUERIES)
    keys = tl.arange(0, KEYS)
    features = tl.arange(0, FEATURES)
    inside = queries < length
    q_offsets = head + queries[:, None] * qk_step + features[None, :]
    q = tl.load(Q + q_offsets, mask=inside[:, None], other=0.0)
    k_ptrs = K + head + keys[:, None] * qk_step + features[None, :]
    v_ptrs = V + head + keys[:, None] * v_step + features[None, :] * v_feature

    out = tl.zeros([QUERIES, FEATURES], tl.float32)
    total = tl.zeros([QUERIES], tl.float32)
    peak = tl.full([QUERIES], -float("inf"), tl.float32)
    scale *= 1.44269504  # For exp2.
    # Only the keys on the diagonal need the causal mask.
    out, total, peak = attend(
        out, total, peak, q, k_ptrs, v_ptrs, queries, 0, first, length, scale,
        qk_step, v_step, KEYS, False,
    )  # fmt: skip
    out, total, peak = attend(
        out, total, peak, q, k_ptrs, v_ptrs, queries, first, first + QUERIES, length, scale,
        qk_step, v_step, KEYS, True,
    )  # fmt: skip

    tl.store(LogSum + tl.program_id(1) * length + queries, peak + tl.log2(total), mask=inside)
    out /= total[:, None]
    tl.store(Out + q_offsets, out.to(Out.dtype.element_ty), mask=inside[:, None])


def run(dtype, tolerance, batch, heads, length, features=64):
    q = torch.randn(batch, heads, length, features, device="cuda").to(dtype)
    k = torch.randn(batch, heads, length, features, device="cuda").to(dtype)
    # Tensor cores want an fp8 V with its keys adjacent.
    if dtype.itemsize == 1:
        v = torch.randn(batch, heads, features, length, device="cuda").to(dtype).transpose(2, 3)
    else:
        v = torch.randn(batch, heads, length, features, device="cuda").to(dtype)
    out = torch.empty(*q.shape, device="cuda", dtype=dtype if dtype.itemsize > 1 else torch.float16)
    log_sum = torch.empty(batch, heads, length, device="cuda")
    attention[(triton.cdiv(length, 128), batch * heads)](
        q, k, v, out, log_sum, features**-0.5, length,
        q.stride(1), q.stride(2), v.stride(2), v.stride(3),
        QUERIES=128, KEYS=64, FEATURES=features, num_warps=8, num_stages=3,
    )  # fmt: skip
    expected = torch.nn.functional.scaled_dot_product_attention(
        q.float(), k.float(), v.float().contiguous(), is_causal=True
    )
    torch.testing.assert_close(out.float(), expected, atol=tolerance, rtol=tolerance)


if __name__ == "__main__":
    torch.manual_seed(0)
    sizes = [int(word) for word in sys.argv[1:]] or [1, 2, 240]
    run(torch.float16, 0.01, *sizes)
    run(torch.bfloat16, 0.03, *sizes)
    run(torch.float8_e4m3fn, 0.2, *sizes)
    run(torch.float8_e5m2, 0.4, *sizes)
