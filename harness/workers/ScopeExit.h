// `llvm::scope_exit`, also for LLVM 21, which keeps it as a detail.

#pragma once

#include <llvm/ADT/ScopeExit.h>
#include <llvm/Config/llvm-config.h>

#if LLVM_VERSION_MAJOR < 22
namespace llvm {

template <typename Callable>
struct scope_exit : detail::scope_exit<Callable> {
  explicit scope_exit(Callable action)
      : detail::scope_exit<Callable>(std::move(action)) {}
};

} // namespace llvm
#endif
