"""One step of a Kalman-like filter, kept in f64 for stability, with f16 sensor data.

Triton 3.6.0 fails to compile one of its three kernels for sm_90. docs/capture.md cuts that down.
"""

import torch
import triton
import triton.language as tl


@triton.jit
def standardize(raw_ptr, out_ptr, spread_ptr, samples, LIMIT: tl.constexpr, BLOCK: tl.constexpr):
    """Centres and scales each sensor's samples, and clips the outliers."""
    sensor = tl.program_id(0)
    at = tl.arange(0, BLOCK)
    inside = at < samples
    raw = tl.load(raw_ptr + sensor * samples + at, mask=inside, other=0.0)
    centred = tl.where(inside, raw - tl.sum(raw) / samples, 0.0)
    spread = tl.sqrt(tl.sum(centred * centred) / samples + 1e-6)
    clipped = tl.minimum(tl.maximum(centred / spread, -LIMIT), LIMIT)
    tl.store(out_ptr + sensor * samples + at, clipped.to(tl.float16), mask=inside)
    tl.store(spread_ptr + sensor, spread)


@triton.jit
def confidence(spread, floor):
    return 1.0 / tl.maximum(spread * spread, floor)


@triton.jit
def assimilate(
    gain_ptr, readings_ptr, spread_ptr, prior_ptr, state_ptr, states, sensors, samples,
    damping, floor, TILE: tl.constexpr,
):  # fmt: skip
    """state = damping * prior + (gain * confidence) @ readings, with a soft limit."""
    rows = tl.program_id(0) * TILE + tl.arange(0, TILE)
    columns = tl.program_id(1) * TILE + tl.arange(0, TILE)
    inside = (rows[:, None] < states) & (columns[None, :] < samples)
    update = tl.zeros((TILE, TILE), tl.float64)
    weight_sum = tl.zeros((TILE,), tl.float64)
    for start in range(0, sensors, TILE):
        sensor = start + tl.arange(0, TILE)
        known = sensor < sensors
        spread = tl.load(spread_ptr + sensor, mask=known, other=1.0)
        gain = tl.load(
            gain_ptr + rows[:, None] * sensors + sensor[None, :],
            mask=(rows[:, None] < states) & known[None, :],
            other=0.0,
        )
        gain *= confidence(spread, floor).to(tl.float64)[None, :]
        readings = tl.load(
            readings_ptr + sensor[:, None] * samples + columns[None, :],
            mask=known[:, None] & (columns[None, :] < samples),
            other=0.0,
        )
        update += tl.dot(gain, readings.to(tl.float64))
        weight_sum += tl.sum(tl.abs(gain), axis=1)
    update /= 1.0 + weight_sum[:, None]
    offsets = rows[:, None] * samples + columns[None, :]
    prior = tl.load(prior_ptr + offsets, mask=inside, other=0.0)
    state = damping * prior + update
    state = tl.where(tl.abs(state) > 8.0, state * 0.5, state)
    tl.store(state_ptr + offsets, state, mask=inside)


@triton.jit
def drift(state_ptr, prior_ptr, out_ptr, samples, BLOCK: tl.constexpr):
    """The largest change of each state."""
    at = tl.arange(0, BLOCK)
    offsets = tl.program_id(0) * samples + at
    state = tl.load(state_ptr + offsets, mask=at < samples, other=0.0)
    prior = tl.load(prior_ptr + offsets, mask=at < samples, other=0.0)
    tl.store(out_ptr + tl.program_id(0), tl.max(tl.abs(state - prior)))


def step(raw, gain, prior):
    (states, sensors), samples = gain.shape, raw.shape[1]
    block = triton.next_power_of_2(samples)
    readings = torch.zeros(sensors, samples, device="cuda", dtype=torch.float16)
    spread = torch.ones(sensors, device="cuda")
    standardize[(sensors,)](raw, readings, spread, samples, LIMIT=4.0, BLOCK=block)

    state = torch.zeros(states, samples, device="cuda", dtype=torch.float64)
    grid = (triton.cdiv(states, 32), triton.cdiv(samples, 32))
    assimilate[grid](gain, readings, spread, prior, state, states, sensors, samples, 0.9, 0.01, 32)

    change = torch.empty(states, device="cuda", dtype=torch.float64)
    drift[(states,)](state, prior, change, samples, BLOCK=block)
    return state, change


if __name__ == "__main__":
    torch.manual_seed(0)
    gain = torch.randn(48, 80, device="cuda", dtype=torch.float64)
    state = torch.randn(48, 96, device="cuda", dtype=torch.float64)
    for _ in range(5):
        state, change = step(torch.randn(80, 96, device="cuda"), gain, state)
