// The MLIR headers that the dialect and its passes need, precompiled once.
// Without those of LLVM IR, clang-tidy takes a third as long over each file.

#include <filesystem>
#include <functional>
#include <map>
#include <set>
#include <variant>

#include <fmt/format.h>
#include <llvm/ADT/Sequence.h>
#include <llvm/ADT/TypeSwitch.h>
#include <mlir/Dialect/Arith/IR/Arith.h>
#include <mlir/Dialect/Math/IR/Math.h>
#include <mlir/Dialect/SCF/IR/SCF.h>
#include <mlir/IR/Builders.h>
#include <mlir/IR/BuiltinOps.h>
#include <mlir/IR/Matchers.h>
#include <mlir/IR/PatternMatch.h>
#include <mlir/IR/TypeUtilities.h>
#include <mlir/Pass/Pass.h>
#include <mlir/Pass/PassManager.h>
