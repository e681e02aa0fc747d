// Cases with tensor files, and with the lines of someone's own source.

#include "program/Error.h"
#include "program/Text.h"

#include <gmock/gmock.h>
#include <llvm/Support/FileSystem.h>

#include <fstream>

namespace fs = std::filesystem;

namespace tilefuzz::program {
namespace {

using testing::HasSubstr;
using testing::Not;

class TensorFile : public testing::Test {
protected:
  fs::path folder;

  void SetUp() override {
    llvm::SmallString<64> made;
    ASSERT_FALSE(llvm::sys::fs::createUniqueDirectory("tensors", made));
    folder = made.c_str();
    // 1, 2, -2 and a NaN with a payload, as f16.
    write("x.bin", {"\x00\x3C\x00\x40\x00\xC0\x01\x7E", 8});
  }
  void TearDown() override { fs::remove_all(folder); }

  void write(const std::string &name, std::string_view contents) const {
    fs::create_directories((folder / name).parent_path());
    std::ofstream(folder / name, std::ios::binary) << contents;
  }
  Program load(const std::string &statements) const {
    write("case.tile", "tile 1\n" + statements + "\n");
    return parseFile(folder / "case.tile");
  }
  std::string errorOf(const std::string &statements) const {
    try {
      load(statements);
    } catch (const InputError &error) {
      return error.what();
    }
    return "no error";
  }
};

const Memory stored = {{0x00, 0x3C, 0x00, 0x40, 0x00, 0xC0, 0x01, 0x7E}};

TEST_F(TensorFile, GivesABufferItsFirstElements) {
  Program program = load(R"(buffer x : f16[2] = file("x.bin"))");
  EXPECT_EQ(materialize(program, 0), (Memory{{0x00, 0x3C, 0x00, 0x40}}));
}

TEST_F(TensorFile, TravelsInPrintedTextBitForBit) {
  std::string text = print(load(R"(buffer x : f16[4] = file("x.bin"))"));
  EXPECT_THAT(text, HasSubstr(R"(.bin" "ADwAQADAAX4=")"));
  EXPECT_EQ(materialize(parse(text), 0), stored);
  EXPECT_EQ(print(parse(text)), text);
}

TEST_F(TensorFile, CanBeWrittenBesideACaseOncePerContents) {
  Program program = load("buffer x : f16[4] = 0\n"
                         "buffer y : i8[8] = file(\"x.bin\")\n"
                         "inputs {\nx = file(\"x.bin\")\n}");
  std::map<std::string, Bytes> files = tensorFiles(program);
  ASSERT_EQ(files.size(), 1);
  auto &[name, bytes] = *files.begin();
  write("copy/" + name, std::string(bytes.begin(), bytes.end()));
  std::string text = print(program, Tensors::Beside);
  EXPECT_THAT(text, Not(HasSubstr("embed")));
  write("copy/case.tile", text);
  EXPECT_EQ(materialize(parseFile(folder / "copy/case.tile"), 1),
            (Memory{stored[0], stored[0]}));
}

TEST_F(TensorFile, FollowsABufferThatIsRetypedOrLengthened) {
  Program program = load(R"(buffer x : f16[2] = file("x.bin"))");
  program.values[0].type.dtype = DType::BF16;
  program.parameters[0].elements = 3;
  EXPECT_EQ(materialize(parse(print(program)), 0),
            (Memory{{0x80, 0x3F, 0x00, 0x40, 0x80, 0x3F}}));
}

TEST_F(TensorFile, ThatIsMissingShortOrElsewhereIsNamedWithItsPlace) {
  EXPECT_THAT(errorOf(R"(buffer x : f16[4] = file("y.bin"))"),
              HasSubstr("case.tile:2:26: cannot read " +
                        (folder / "y.bin").string() + ": it is not there"));
  EXPECT_THAT(errorOf(R"(buffer x : f16[5] = file("x.bin"))"),
              HasSubstr("has 8 bytes, but 5 elements of f16 take 10"));
  for (const fs::path &path : {folder / "x.bin", fs::path("a/../x.bin")})
    EXPECT_THAT(errorOf("buffer x : f16[4] = file(\"" + path.string() + "\")"),
                HasSubstr("within the case's folder"));
  EXPECT_THAT(errorOf(R"(buffer x : f16[4] = file("."))"),
              HasSubstr("directory"));
  EXPECT_THAT(errorOf(R"(buffer x : i1[4] = file("x.bin"))"),
              HasSubstr("0 or 1"));
  EXPECT_THAT(errorOf(R"(scalar n : i32 = file("x.bin"))"),
              HasSubstr("a scalar needs one number"));
  EXPECT_THAT(errorOf(R"(buffer x : f16[4] = file("x.bin))"),
              HasSubstr("no closing"));
  EXPECT_THAT(errorOf(R"(embed "x.bin" "a?")"), HasSubstr("not base64"));
}

TEST(Origin, SurvivesPrintingWhateverItsText) {
  std::string text = R"(tile 1
launch grid(1) warps(4) stages(1)
scalar at : i32 = 1

at "é \"k\".py":7 "for i in range(n):  # \\ \x09"
for i from at to at step at {
  a = neg i
  at "\xFF.py":8
  b = neg a
}
at none
c = neg at
)";
  Program program = parse(text);
  EXPECT_EQ(print(program), text);
  const Op &loop = program.body.ops[0];
  Origin first{"é \"k\".py", 7, "for i in range(n):  # \\ \t"};
  EXPECT_EQ(*loop.location.origin, first);
  EXPECT_EQ(*loop.regions[0].ops[0].location.origin, first);
  EXPECT_EQ(toString(*loop.regions[0].ops[1].location.origin), "\xFF.py:8");
  EXPECT_EQ(program.body.ops[1].location.origin, nullptr);
}

} // namespace
} // namespace tilefuzz::program
