// What one release's Gluon accepts, so far as it changes the printed text.

#pragma once

namespace tilefuzz::harness::gluon {

/// The target probes for each. Release 3.6 has none of them, and 3.9 all.
struct Dialect {
  /// `gl.barrier`, and not `gl.thread_barrier`.
  bool barrier = false;
  /// `async_load`, and not `async_copy_global_to_shared`.
  bool asyncLoad = false;
  /// Otherwise it is a maximum and a minimum.
  bool clamp = false;
  /// `gl.dot_fma` takes a batch. Otherwise the batch is split.
  bool batchedFma = false;
  /// Tensor memory has the method `get_reg_layout`.
  bool registerLayoutMethod = false;
  /// Shared memory has `gather`, `scatter` and its atomics.
  bool indexedAccess = false;
  /// Shared memory has `reinterpret`.
  bool reinterpret = false;
  /// Loads and stores take a `CachePolicy`.
  bool cachePolicy = false;
  /// Blackwell has `add2` and its kin.
  bool pairs = false;
};

} // namespace tilefuzz::harness::gluon
