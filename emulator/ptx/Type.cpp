// The names of types and state spaces.

#include "emulator/ptx/Type.h"

#include <llvm/ADT/StringSwitch.h>

namespace tilefuzz::emulator {

std::optional<Type> typeNamed(std::string_view name) {
  using enum Type::Kind;
  return llvm::StringSwitch<std::optional<Type>>(name)
      .Case("b8", Type{Bits, 8})
      .Case("b16", Type{Bits, 16})
      .Case("b32", b32Type)
      .Case("b64", b64Type)
      .Case("b128", b128Type)
      .Case("u8", Type{Unsigned, 8})
      .Case("u16", Type{Unsigned, 16})
      .Case("u32", Type{Unsigned, 32})
      .Case("u64", Type{Unsigned, 64})
      .Case("u16x2", Type{Unsigned, 32, 2})
      .Case("s8", Type{Signed, 8})
      .Case("s16", Type{Signed, 16})
      .Case("s32", Type{Signed, 32})
      .Case("s64", Type{Signed, 64})
      .Case("s16x2", Type{Signed, 32, 2})
      .Case("e4m3", Type{Float, 8, 1, &e4m3})
      .Case("e5m2", Type{Float, 8, 1, &e5m2})
      .Case("e4m3x2", Type{Float, 16, 2, &e4m3})
      .Case("e5m2x2", Type{Float, 16, 2, &e5m2})
      .Case("e2m1x2", Type{Float, 8, 2, &e2m1})
      .Case("e2m3x2", Type{Float, 16, 2, &e2m3})
      .Case("e3m2x2", Type{Float, 16, 2, &e3m2})
      .Case("f16", Type{Float, 16, 1, &f16})
      .Case("f16x2", Type{Float, 32, 2, &f16})
      .Case("bf16", Type{Float, 16, 1, &bf16})
      .Case("bf16x2", Type{Float, 32, 2, &bf16})
      .Case("tf32", Type{Float, 32, 1, &tf32})
      .Case("f32", f32Type)
      .Case("f32x2", Type{Float, 64, 2, &f32})
      .Case("f64", Type{Float, 64, 1, &f64})
      .Case("pred", predicateType)
      .Default(std::nullopt);
}

std::optional<Space> spaceNamed(std::string_view name) {
  return llvm::StringSwitch<std::optional<Space>>(name)
      .Case("global", Space::Global)
      .Case("shared", Space::Shared)
      .Case("shared::cta", Space::Shared)
      .Case("shared::cluster", Space::Cluster)
      .Case("local", Space::Local)
      .Case("const", Space::Const)
      .Case("param", Space::Param)
      .Case("param::entry", Space::Param)
      .Case("param::func", Space::Param)
      .Default(std::nullopt);
}

} // namespace tilefuzz::emulator
