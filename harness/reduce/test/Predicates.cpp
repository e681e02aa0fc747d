// Decides "failures" from a program's structure or from the oracle's values.

#include "harness/reduce/test/Predicates.h"

#include "oracle/Buffers.h"
#include "oracle/Evaluator.h"

namespace tilefuzz::harness::minimizer {

Fails hasFeatures(std::set<std::string> wanted) {
  return [wanted = std::move(wanted)](const Program &program) {
    return std::ranges::includes(features(program), wanted);
  };
}

Fails mentions(std::string part) {
  return [part = std::move(part)](const Program &program) {
    return print(program).find(part) != std::string::npos;
  };
}

static bool anyOp(const Program &program,
                  llvm::function_ref<bool(const Op &)> matches) {
  bool found = false;
  walk(program.body, [&](const Op &op) { found |= matches(op); });
  return found;
}

bool carriesBf16(const Program &program) {
  return anyOp(program, [&](const Op &op) {
    return op.kind == OpKind::For && llvm::any_of(op.results, [&](ValueId id) {
             return program.typeOf(id).isNumber() &&
                    program.typeOf(id).dtype == DType::BF16;
           });
  });
}

bool feedsNarrowedDotToDot(const Program &program) {
  std::vector<const Op *> defined = definitions(program);
  auto is = [&](ValueId value, OpKind kind) {
    return defined[value] && defined[value]->kind == kind;
  };
  return anyOp(program, [&](const Op &op) {
    return op.kind == OpKind::Dot && is(op.operands[0], OpKind::Cast) &&
           is(defined[op.operands[0]]->operands[0], OpKind::Dot);
  });
}

bool loadsPaddedFp8Block(const Program &program) {
  return anyOp(program, [&](const Op &op) {
    return op.kind == OpKind::LoadBlock && isFp8(subjectDType(program, op)) &&
           !op.attributes.checkedAxes.empty() &&
           op.attributes.padding == Padding::Zero;
  });
}

std::vector<Bits> storedBy(const Program &program) {
  std::vector<Bits> stored;
  for (size_t set = 0; set < program.inputSets(); ++set) {
    oracle::Evaluator evaluator(program, set, {});
    if (evaluator.evaluateProgram())
      return {};
    for (size_t index = 0; index < program.parameters.size(); ++index)
      for (const auto &store : evaluator.buffers().stores(index))
        store->access.forEach([&](int64_t lane, int64_t) {
          stored.push_back(store->value.representative(lane));
        });
  }
  return stored;
}

Fails outputsDifferAfter(std::function<void(Program &)> sabotage) {
  return [sabotage = std::move(sabotage)](const Program &program) {
    Program wrong = program;
    sabotage(wrong);
    return storedBy(wrong) != storedBy(program);
  };
}

void makeInfinityFinite(Program &program) {
  std::set<ValueId> chosen;
  walk(program.body, [&](const Op &op) {
    if (op.kind == OpKind::Where)
      chosen.insert(op.operands.begin(), op.operands.end());
  });
  walk(program.body, [&](Op &op) {
    if (op.kind != OpKind::Const || !chosen.contains(op.result()))
      return;
    DType dtype = program.typeOf(op.result()).dtype;
    if (isFloat(dtype) && std::isinf(decodeFloat(dtype, op.attributes.literal)))
      op.attributes.literal = encodeFloat(dtype, 1);
  });
}

Minimized minimizeWith(const Program &program, const Fails &fails,
                       const MinimizeOptions &options) {
  return minimize(
      program, [&](const Program &candidate, int) { return fails(candidate); },
      options);
}

std::string reduce(Reducer reducer, const std::string &text,
                   const Fails &fails) {
  const std::string version = "tile 2\n";
  Predicate predicate = [&](const Program &candidate, int) {
    return fails(candidate);
  };
  Minimized result =
      minimizeBy({{"tested", reducer}}, parse(version + text), predicate, {});
  return print(result.program).substr(version.size());
}

} // namespace tilefuzz::harness::minimizer
