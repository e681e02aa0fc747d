// Parameters, inputs and names of a program.

#include "program/Program.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>

namespace tilefuzz::program {

ValueId Program::addValue(Type type, std::string name) {
  values.push_back({std::move(type), std::move(name)});
  return static_cast<ValueId>(values.size() - 1);
}

ValueId Program::addBuffer(DType dtype, int64_t elements,
                           std::vector<Recipe> recipes, std::string name) {
  ValueId value = addValue(Type::pointer(dtype), std::move(name));
  parameters.push_back({value, elements, std::move(recipes)});
  return value;
}

ValueId Program::addScalar(DType dtype, std::vector<Recipe> recipes,
                           std::string name) {
  ValueId value = addValue(Type::number(dtype), std::move(name));
  parameters.push_back({value, 1, std::move(recipes)});
  return value;
}

Memory materialize(const Program &program, size_t inputSet) {
  Memory memory;
  for (const Parameter &parameter : program.parameters)
    memory.push_back(materialize(parameter.recipes[inputSet],
                                 program.typeOf(parameter.value).dtype,
                                 parameter.elements));
  return memory;
}

Program withoutTensors(Program program) {
  for (Parameter &parameter : program.parameters)
    for (Recipe &recipe : parameter.recipes)
      if (recipe.tensor)
        recipe = Recipe::constant(0);
  return program;
}

static bool isIdentifier(llvm::StringRef text) {
  return !text.empty() && !llvm::isDigit(text.front()) &&
         llvm::all_of(text,
                      [](char c) { return llvm::isAlnum(c) || c == '_'; });
}

std::vector<std::string> valueNames(const Program &program) {
  std::vector<ValueId> defined;
  defined.reserve(program.values.size());
  for (const Parameter &parameter : program.parameters)
    defined.push_back(parameter.value);
  walk(program.body, [&](const Op &op) {
    llvm::append_range(defined, op.results);
    for (const Block &region : op.regions)
      llvm::append_range(defined, region.arguments);
  });

  // Given names are handed out first, so that no made-up name displaces one.
  std::vector<std::string> names(program.values.size());
  llvm::StringSet<> taken;
  for (ValueId value : defined) {
    const std::string &wanted = program.values[value].name;
    if (isIdentifier(wanted) && taken.insert(wanted).second)
      names[value] = wanted;
  }
  llvm::StringMap<int> counters;
  for (ValueId value : defined) {
    const std::string &wanted = program.values[value].name;
    std::string stem = isIdentifier(wanted) ? wanted + "_" : "v";
    while (names[value].empty()) {
      std::string candidate = stem + std::to_string(++counters[stem]);
      if (taken.insert(candidate).second)
        names[value] = candidate;
    }
  }
  return names;
}

Shape unpackedShape(const Program &program, const Op &op, int side) {
  Type type = program.typeOf(op.operands[side]);
  if (type.dtype == DType::U8)
    type.shape[packedAxis(op, side)] *= 2;
  return type.shape;
}

int64_t depthOfDot(const Program &program, const Op &op) {
  return op.kind == OpKind::Dot ? program.typeOf(op.operands[0]).shape.back()
                                : unpackedShape(program, op, 0).back();
}

DType subjectDType(const Program &program, const Op &op) {
  if (op.kind == OpKind::Barrier)
    return DType::I1;
  if (op.form() == OpForm::Where)
    return program.typeOf(op.operands[1]).dtype;
  return program.typeOf(op.operands.empty() ? op.result() : op.operands[0])
      .dtype;
}

} // namespace tilefuzz::program
