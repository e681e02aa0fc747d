// Instructions that LLVM cannot be asked for in any other way.

#include "compiler/lowering/Emitter.h"

#include <fmt/ranges.h>

using namespace mlir;

namespace tilefuzz::compiler {

char constraintFor(Type type) {
  unsigned width = type.getIntOrFloatBitWidth();
  if (isa<FloatType>(type) && width >= 32)
    return width == 64 ? 'd' : 'f';
  return width == 64 ? 'l' : width == 32 ? 'r' : 'h';
}

std::string operandList(size_t first, size_t count) {
  return fmt::format("{{${}}}",
                     fmt::join(llvm::seq(first, first + count), ", $"));
}

std::string repeated(std::string_view constraint, size_t count) {
  return llvm::join(SmallVector<StringRef>(count, constraint), ",") + ",";
}

Value Emitter::ptx(Type result, StringRef text, StringRef constraints,
                   ValueRange operands, Effect effect) {
  bool touchesMemory = effect == Effect::Memory;
  auto op = make<LLVM::InlineAsmOp>(
      result, operands, text,
      constraints.rtrim(',').str() + (touchesMemory ? ",~{memory}" : ""),
      touchesMemory,
      /*is_align_stack=*/false, LLVM::TailCallKind::None,
      LLVM::AsmDialectAttr(), ArrayAttr());
  return op.getRes();
}

Registers Emitter::ptx(Type result, unsigned count, StringRef text,
                       StringRef constraints, ValueRange operands,
                       Effect effect) {
  if (count == 1)
    return {ptx(result, text, constraints, operands, effect)};
  Value all = ptx(LLVM::LLVMStructType::getLiteral(
                      builder.getContext(), SmallVector<Type>(count, result)),
                  text, constraints, operands, effect);
  Registers results(count);
  for (auto [number, value] : llvm::enumerate(results))
    value = make<LLVM::ExtractValueOp>(all, int64_t(number));
  return results;
}

} // namespace tilefuzz::compiler
