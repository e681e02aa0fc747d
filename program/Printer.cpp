// Prints a program in the `.tile` format.

#include "program/Advice.h"
#include "program/SkippedPasses.h"
#include "program/Spelling.h"
#include "program/Text.h"
#include "program/Typing.h"
#include "program/Version.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Base64.h>
#include <llvm/Support/JSON.h>

namespace tilefuzz::program {
namespace {

/// Whether the grammar allows a number in place of this operand.
bool takesNumber(const Op &op, size_t operand) {
  if (op.kind == OpKind::For)
    return operand < 3;
  return llvm::is_contained({OpForm::BlockPtr, OpForm::Advance,
                             OpForm::Descriptor, OpForm::LoadDesc,
                             OpForm::StoreDesc},
                            op.form()) &&
         operand >= *positionalOperands(op.form()) + picksRows(op.kind);
}

/// Bytes that are not text are escaped, so that a case is always UTF-8.
std::string inQuotes(std::string_view text) {
  bool isText = llvm::json::isUTF8(text);
  std::string result = "\"";
  for (char c : text) {
    if (c == '"' || c == '\\')
      result += '\\';
    if (llvm::isPrint(c) || (isText && !llvm::isASCII(c)))
      result += c;
    else
      result += fmt::format("\\x{:02X}", static_cast<uint8_t>(c));
  }
  return result + '"';
}

std::string toString(const Recipe &recipe, DType dtype, int64_t elements) {
  std::string_view word = name(recipe.kind);
  switch (recipe.kind) {
  case Recipe::Kind::Poison:
    return std::string(word);
  case Recipe::Kind::Literals: {
    std::string list = llvm::join(
        llvm::map_range(recipe.literals,
                        [&](Bits bits) { return formatElement(dtype, bits); }),
        ", ");
    return recipe.literals.size() == 1 ? list
                                       : fmt::format("{}({})", word, list);
  }
  case Recipe::Kind::Whole:
  case Recipe::Kind::Uniform:
    return fmt::format("{}(seed {}, {}, {})", word, recipe.seed, recipe.low,
                       recipe.high);
  case Recipe::Kind::Normal:
    if (recipe.scale != 1)
      return fmt::format("{}(seed {}, {})", word, recipe.seed, recipe.scale);
    [[fallthrough]];
  case Recipe::Kind::Edges:
    return fmt::format("{}(seed {})", word, recipe.seed);
  case Recipe::Kind::File:
    return fmt::format("{}(\"{}\")", word,
                       tensorFileName(materialize(recipe, dtype, elements)));
  }
  __builtin_unreachable();
}

class Printer {
public:
  explicit Printer(const Program &program)
      : program(program), isInlined(program.values.size()) {
    inlineConstants();
  }

  std::string run() {
    printMarked('#', openingComment(program));
    write("tile {}\n", versionOf(program));
    printLaunch();
    printParameters();
    printExtraInputs();
    printExpectations();
    write("\n");
    printOps(program.body, 0);
    text += printSource(program, names);
    return std::move(text);
  }

private:
  const Program &program;
  std::vector<std::string> names;
  std::vector<bool> isInlined;
  std::string text;
  /// That of the latest `at` line.
  const Origin *origin = nullptr;

  template <typename... Args>
  void write(fmt::format_string<Args...> format, Args &&...args) {
    text += fmt::format(format, std::forward<Args>(args)...);
  }

  void printMarked(char mark, llvm::StringRef lines) {
    if (!lines.empty())
      for (llvm::StringRef line : llvm::split(lines, '\n'))
        write("{}{}{}\n", mark, line.empty() ? "" : " ",
              std::string_view(line));
  }

  /// A nameless constant whose every use can be a number is printed as one.
  void inlineConstants() {
    std::vector<bool> needsName(program.values.size());
    std::vector<bool> isUsed(program.values.size());
    walk(program.body, [&](const Op &op) {
      for (auto [index, operand] : llvm::enumerate(op.operands))
        (takesNumber(op, index) ? isUsed : needsName)[operand] = true;
      for (const Block &region : op.regions)
        for (ValueId yielded : region.yields)
          needsName[yielded] = true;
    });
    std::vector<const Op *> inlined;
    walk(program.body, [&](const Op &op) {
      if (op.kind != OpKind::Const)
        return;
      ValueId value = op.result();
      isInlined[value] = isUsed[value] && !needsName[value] &&
                         program.values[value].name.empty() &&
                         op.attributes.advice.empty();
      if (isInlined[value])
        inlined.push_back(&op);
    });
    names = valueNames(program);
    for (const Op *op : inlined)
      names[op->result()] = formatElement(DType::I32, op->attributes.literal);
  }

  std::string list(llvm::ArrayRef<ValueId> values) const {
    return llvm::join(
        llvm::map_range(values,
                        [&](ValueId value) -> auto & { return names[value]; }),
        ", ");
  }

  void printLaunch() {
    llvm::ArrayRef<uint32_t> grid = program.launch.grid;
    while (grid.size() > 1 && grid.back() == 1)
      grid = grid.drop_back();
    write("launch grid({}) warps({}) stages({})", fmt::join(grid, ", "),
          program.launch.warps, program.launch.stages);
    printCount("ctas", program.launch.ctas, 1);
    printAdvice(program.launch.advice);
    write("\n");
  }

  void printParameters() {
    for (const Parameter &parameter : program.parameters) {
      DType dtype = program.typeOf(parameter.value).dtype;
      if (program.isBuffer(parameter))
        write("buffer {} : {}[{}]", names[parameter.value], name(dtype),
              parameter.elements);
      else
        write("scalar {} : {}", names[parameter.value], name(dtype));
      if (parameter.recipes[0].kind != Recipe::Kind::Poison)
        write(" = {}",
              toString(parameter.recipes[0], dtype, parameter.elements));
      write("\n");
    }
  }

  void printExtraInputs() {
    for (size_t set = 1; set < program.inputSets(); ++set) {
      write("\ninputs {{\n");
      for (const Parameter &parameter : program.parameters) {
        DType dtype = program.typeOf(parameter.value).dtype;
        std::string recipe =
            toString(parameter.recipes[set], dtype, parameter.elements);
        if (recipe != toString(parameter.recipes[0], dtype, parameter.elements))
          write("  {} = {}\n", names[parameter.value], recipe);
      }
      write("}}\n");
    }
  }

  void printExpectations() {
    if (!program.expectations.empty())
      write("\n");
    for (const Expectation &expectation : program.expectations) {
      write("expect {}", name(expectation.verdict));
      printAttribute("target", expectation.target);
      printAttribute("release", expectation.release);
      printAttribute("arch", expectation.arch);
      printAttribute("device", expectation.device);
      if (!expectation.signature.empty())
        write(" {}", inQuotes(expectation.signature));
      write("\n");
    }
  }

  void printAttribute(std::string_view attribute, std::string_view value) {
    if (!value.empty())
      write(" {}({})", attribute, value);
  }

  void printAdvice(const Advice &advice) {
    for (const auto &[kind, value] : advice)
      printAttribute(info(kind).keyword,
                     info(kind).syntax == AdviceInfo::Syntax::Text
                         ? inQuotes(value)
                         : value);
  }

  void printCount(std::string_view attribute, int value, int usual) {
    if (value != usual)
      write(" {}({})", attribute, value);
  }

  void printFlag(std::string_view attribute, bool isSet) {
    if (isSet)
      write(" {}", attribute);
  }

  void printAxes(std::string_view attribute, llvm::ArrayRef<int> axes) {
    printAttribute(attribute, fmt::format("{}", fmt::join(axes, ", ")));
  }

  /// An op that only feeds others, and has no origin, is not worth a line.
  void printOrigin(const Op &op, int depth) {
    const Origin *next = op.location.origin.get();
    if (next == origin || (next && origin && *next == *origin))
      return;
    if (!next &&
        llvm::is_contained({OpKind::Const, OpKind::Range, OpKind::Splat,
                            OpKind::Expand, OpKind::Broadcast, OpKind::AddPtr},
                           op.kind))
      return;
    origin = next;
    text.append(2 * depth, ' ');
    if (!origin)
      return write("at none\n");
    write("at {}:{}{}\n", inQuotes(origin->file), origin->line,
          origin->text.empty() ? "" : " " + inQuotes(origin->text));
  }

  void printOps(const Block &block, int depth) {
    for (const Op &op : block.ops) {
      if (op.kind == OpKind::Const && isInlined[op.result()])
        continue;
      printOrigin(op, depth);
      text.append(2 * depth, ' ');
      if (!op.results.empty())
        write("{} = ", list(op.results));
      text += name(op.kind);

      printOperands(op);
      printSettings(op);
      printAdvice(op.attributes.advice);
      if (op.results.size() == 1 && showsType(op))
        write(" : {}", toString(program.typeOf(op.result())));
      printRegions(op, depth);
      write("\n");
    }
  }

  /// Loads and dots show their type too, for the reader.
  static bool showsType(const Op &op) {
    return needsStatedType(op.form()) ||
           throughPointers(op.kind) == OpKind::Load || isDot(op.kind);
  }

  void printOperands(const Op &op) {
    llvm::ArrayRef<ValueId> operands = op.operands;
    if (op.kind == OpKind::Const)
      return write(" {}", formatElement(program.typeOf(op.result()).dtype,
                                        op.attributes.literal));
    if (op.kind == OpKind::For) {
      ForOperands loop(op);
      return write(" {} from {} to {} step {}", names[loop.counter],
                   names[loop.from], names[loop.to], names[loop.step]);
    }
    size_t positional = positionalOperands(op.form()).value_or(operands.size());
    if (positional > 0)
      write(" {}", list(operands.take_front(positional)));
    if (std::optional<ValueId> mask = maskOf(op))
      printAttribute("mask", names[*mask]);
    if (std::optional<ValueId> other = otherOf(op))
      printAttribute("other", names[*other]);
    if (op.kind == OpKind::AtomicCas)
      printAttribute("expected", names[operands[2]]);
    for (int side : {0, 1})
      if (std::optional<ValueId> scales = scalesOf(op, side))
        printAttribute(side == 0 ? "scale_a" : "scale_b", names[*scales]);
    if (op.kind == OpKind::BlockPtr || op.kind == OpKind::Descriptor) {
      BlockPtrOperands parts(op);
      printAttribute("shape", list(parts.shape));
      printAttribute("strides", list(parts.strides));
      printAttribute("offsets", list(parts.offsets));
    } else if (takesNumber(op, positional + picksRows(op.kind))) {
      printAttribute("offsets", list(operands.drop_front(positional)));
    }
  }

  void printSettings(const Op &op) {
    const Attributes &attributes = op.attributes;
    if (llvm::is_contained({OpForm::ProgramId, OpForm::Expand, OpForm::Flip,
                            OpForm::Gather, OpForm::Reduce, OpForm::ArgReduce,
                            OpForm::Combine, OpForm::Scan},
                           op.form()))
      write(" axis({})", attributes.axis);
    printCount("start", attributes.start, 0);
    printCount("multiple", attributes.multiple, 1);
    printCount("contiguous", attributes.contiguous, 1);
    printFlag("reverse", attributes.reverse);
    printFlag("fetch", attributes.fetches);
    printFlag("pack_m", attributes.factors[0].packsAcross);
    printFlag("pack_n", attributes.factors[1].packsAcross);
    printFlag("fast", attributes.ignoresNaNScales);
    printFlag("host", attributes.onHost);
    printCount("stages", attributes.loop.stages, 0);
    printCount("unroll", attributes.loop.unroll, 1);
    printFlag("flatten", attributes.loop.flatten);
    printFlag("specialize", attributes.loop.specialize);
    if (attributes.order !=
        defaultOrder(op.kind, static_cast<int>(attributes.order.size())))
      printAxes("order", attributes.order);
    printAxes("check", attributes.checkedAxes);
    printAttribute("pad", name(attributes.padding));
    printAttribute("rounding", name(attributes.rounding));
    if (attributes.precision != Precision::Ieee)
      printAttribute("precision", name(attributes.precision));
  }

  void printRegions(const Op &op, int depth) {
    if (op.regions.empty())
      return;
    if (op.kind == OpKind::For || op.kind == OpKind::While) {
      Carries loop(op);
      std::vector<std::string> carries;
      for (auto [carried, initial] :
           llvm::zip_equal(loop.carried, loop.initial))
        carries.push_back(names[carried] + " = " + names[initial]);
      printAttribute("carry", llvm::join(carries, ", "));
    } else {
      printAttribute("combine", list(op.regions[0].arguments));
    }
    printRegion(op.regions[0], depth);
    const Block &last = op.regions.back();
    if (op.kind == OpKind::If && !(last.ops.empty() && last.yields.empty())) {
      write(" else");
      printRegion(last, depth);
    }
  }

  void printRegion(const Block &body, int depth) {
    write(" {{\n");
    printOps(body, depth + 1);
    std::string indent(2 * depth, ' ');
    if (!body.yields.empty())
      write("{}  yield {}\n", indent, list(body.yields));
    write("{}}}", indent);
  }
};

} // namespace

std::map<std::string, Bytes> tensorFiles(const Program &program) {
  std::map<std::string, Bytes> files;
  for (const Parameter &parameter : program.parameters)
    for (const Recipe &recipe : parameter.recipes)
      if (recipe.tensor) {
        Bytes bytes = materialize(recipe, program.typeOf(parameter.value).dtype,
                                  parameter.elements);
        std::string name = tensorFileName(bytes);
        files.emplace(std::move(name), std::move(bytes));
      }
  return files;
}

std::string print(const Program &program, Tensors tensors) {
  std::string text = Printer(program).run();
  if (tensors == Tensors::Embedded)
    for (const auto &[name, bytes] : tensorFiles(program))
      text += fmt::format("\nembed \"{}\" \"{}\"\n", name,
                          llvm::encodeBase64(bytes));
  return text;
}

} // namespace tilefuzz::program
