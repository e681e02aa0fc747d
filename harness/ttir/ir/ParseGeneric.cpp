// Reads MLIR's generic form, as MLIR itself prints it.

#include "harness/ttir/ir/Generic.h"
#include "program/Error.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>

namespace tilefuzz::harness::ttir::ir {

using llvm::StringRef;

size_t balancedLength(StringRef text, StringRef stops) {
  int depth = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    char each = text[at];
    if (depth == 0 && stops.contains(each))
      return at;
    if (each == '"') {
      for (++at; at < text.size() && text[at] != '"' && text[at] != '\n'; ++at)
        at += text[at] == '\\';
    } else if (text.substr(at).starts_with("->")) {
      ++at;
    } else if (StringRef("([{<").contains(each)) {
      ++depth;
    } else if (StringRef(")]}>").contains(each) && --depth < 0) {
      return at;
    }
  }
  return text.size();
}

std::vector<StringRef> itemsOf(StringRef list) {
  std::vector<StringRef> items;
  for (StringRef rest = list.substr(1, list.size() - 2).trim();
       !rest.empty();) {
    size_t length = balancedLength(rest, ",");
    items.push_back(rest.take_front(length).trim());
    rest = rest.substr(length + 1);
  }
  return items;
}

namespace {

class Parser {
public:
  Parser(StringRef text, std::map<ValueId, program::Location> &places)
      : places(places) {
    // Aliases stand at the margin, before and after the module.
    for (StringRef line : llvm::split(text, '\n')) {
      auto [alias, meaning] = line.split(" = ");
      if (line.starts_with("#") && meaning.starts_with("loc("))
        locations[alias] = meaning;
      else if (line.starts_with("#") || line.starts_with("!"))
        module.aliases.append(line).push_back('\n');
      else if (rest.empty() && line.starts_with("\""))
        rest = text.substr(line.data() - text.data());
    }
  }

  Module parse() {
    scopes.emplace_back();
    module.root = parseOp();
    if (module.root.regions.size() != 1)
      fail("a module");
    return std::move(module);
  }

private:
  struct Scope {
    llvm::StringMap<ValueId> values;
    /// Every block that was named, in the order of first mention.
    std::vector<StringRef> labels;
  };

  StringRef rest;
  Module module;
  std::map<ValueId, program::Location> &places;
  llvm::StringMap<StringRef> locations;
  std::vector<Scope> scopes;
  /// Values that were used in a block before the one that defines them.
  llvm::StringMap<ValueId> awaited;

  [[noreturn]] void fail(std::string_view wanted) const {
    throw EnvironmentError(fmt::format(
        "this Triton prints IR in a form that tilefuzz cannot read: expected "
        "{} at {:?}",
        wanted, std::string_view(rest.take_front(60))));
  }

  bool startsWith(StringRef token) {
    while ((rest = rest.ltrim()).starts_with("//"))
      rest = rest.split('\n').second;
    return rest.starts_with(token);
  }

  bool accept(StringRef token) {
    return startsWith(token) && rest.consume_front(token);
  }

  void expect(StringRef token) {
    if (!accept(token))
      fail(token);
  }

  StringRef takeUntil(StringRef stops) {
    rest = rest.ltrim();
    StringRef taken = rest.take_front(balancedLength(rest, stops));
    rest = rest.drop_front(taken.size());
    if (taken.empty())
      fail("a name or a type");
    return taken;
  }

  template <typename Item>
  void parseList(StringRef close, Item item) {
    if (accept(close))
      return;
    for (item(); accept(",");)
      item();
    expect(close);
  }

  ValueId define(const std::string &name) {
    auto early = awaited.find(name);
    if (early == awaited.end())
      return scopes.back().values[name] = module.addValue({});
    ValueId value = scopes.back().values[name] = early->second;
    awaited.erase(early);
    return value;
  }

  ValueId use(StringRef name) {
    for (const Scope &scope : llvm::reverse(scopes))
      if (auto found = scope.values.find(name); found != scope.values.end())
        return found->second;
    auto [entry, isNew] = awaited.try_emplace(name);
    return isNew ? entry->second = module.addValue({}) : entry->second;
  }

  size_t labelIndex(StringRef label) {
    std::vector<StringRef> &labels = scopes.back().labels;
    if (!llvm::is_contained(labels, label))
      labels.push_back(label);
    return llvm::find(labels, label) - labels.begin();
  }

  program::Location parseLocation() {
    program::Location location;
    if (!accept("loc("))
      return location;
    StringRef text = takeUntil("");
    expect(")");
    if (text.starts_with("#"))
      text = locations.lookup(text);
    text = text.rsplit("\":").second;
    if (!text.consumeInteger(10, location.line) && text.consume_front(":"))
      text.consumeInteger(10, location.column);
    return location;
  }

  Dictionary parseDictionary() {
    Dictionary dictionary;
    parseList("}", [&] {
      std::string &value = dictionary[takeUntil(" ,").str()];
      if (accept("="))
        value = takeUntil(",");
    });
    return dictionary;
  }

  Values parseResults() {
    Values results;
    if (!startsWith("%"))
      return results;
    parseList("=", [&] {
      auto [name, digits] = takeUntil(" ,").split(':');
      int count = 0;
      if (!llvm::to_integer(digits, count))
        results.push_back(define(name.str()));
      for (int index = 0; index < count; ++index)
        results.push_back(define(fmt::format("{}#{}", name.str(), index)));
    });
    return results;
  }

  void parseSignature(const Op &op) {
    expect(":");
    expect("(");
    parseList(")", [&] { takeUntil(","); });
    expect("->");
    size_t count = 0;
    auto parseType = [&] {
      if (count == op.results.size())
        fail("no more result types");
      module.values[op.results[count++]].type = takeUntil(", \n");
    };
    if (accept("("))
      parseList(")", parseType);
    else
      parseType();
  }

  Op parseOp() {
    Op op{.results = parseResults()};
    if (!startsWith("\""))
      fail("an op in the generic form");
    op.name = takeUntil("(").trim('"');
    expect("(");
    parseList(")", [&] { op.operands.push_back(use(takeUntil(","))); });
    if (accept("["))
      parseList("]",
                [&] { op.successors.push_back(labelIndex(takeUntil(","))); });
    if (accept("<{")) {
      op.properties = parseDictionary();
      expect(">");
    }
    if (accept("("))
      parseList(")", [&] { op.regions.push_back(parseRegion()); });
    if (accept("{"))
      op.attributes = parseDictionary();
    parseSignature(op);
    op.location = parseLocation();
    return op;
  }

  void parseArguments(Block &block) {
    parseList(")", [&] {
      ValueId argument = define(takeUntil(":").str());
      expect(":");
      module.values[argument].type = takeUntil(", ");
      places[argument] = parseLocation();
      block.arguments.push_back(argument);
    });
  }

  Region parseRegion() {
    expect("{");
    scopes.emplace_back();
    Region region;
    std::map<size_t, size_t> blockOfLabel;
    while (!accept("}")) {
      if (startsWith("^")) {
        blockOfLabel[labelIndex(takeUntil("(:"))] = region.size();
        region.emplace_back();
        if (accept("("))
          parseArguments(region.back());
        expect(":");
        continue;
      }
      if (region.empty())
        region.emplace_back();
      region.back().ops.push_back(parseOp());
    }
    for (Block &block : region)
      for (Op &op : block.ops)
        for (size_t &successor : op.successors)
          successor = blockOfLabel[successor];
    scopes.pop_back();
    return region;
  }
};

} // namespace

Module parseGeneric(StringRef text,
                    std::map<ValueId, program::Location> &places) {
  return Parser(text, places).parse();
}

} // namespace tilefuzz::harness::ttir::ir
