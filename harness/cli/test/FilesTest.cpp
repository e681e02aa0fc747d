// Folders from others, the user's own files, and machines that nobody watches.

#include "harness/cli/test/Nights.h"
#include "harness/store/Sqlite.h"

#include <llvm/Support/Regex.h>

namespace fs = std::filesystem;

namespace tilefuzz::harness {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Files : public Nights {
protected:
  fs::path finding() const { return listDirectory(out + "/findings").at(0); }

  std::string mine(const std::string &name,
                   const std::string &text = "mine\n") const {
    writeFile(path(name), text);
    return path(name);
  }
  static void replaceByLink(const fs::path &link, const fs::path &to) {
    fs::remove_all(link);
    fs::create_directories(link.parent_path());
    fs::create_symlink(to, link);
  }
  void setTarget(const std::string &target) const {
    fs::path record = finding() / "finding.json";
    writeFile(record,
              llvm::Regex(R"("target": "[^
]*")")
                  .sub(R"("target": ")" + target + "\"", readFile(record)));
  }
};

TEST_F(Files, NoCommandRunsAProgramThatOnlyAFindingNames) {
  fuzz(bad);
  std::string python = mine("python", "#!/bin/sh\ntouch \"$0.ran\"\n");
  fs::permissions(python, fs::perms::owner_all);
  for (const char *kind : {"triton:", "triton-ir:", "pallas:", "exec:"}) {
    setTarget(kind + python);
    for (Words words : {Words{"run"},
                        {"minimize"},
                        {"compile"},
                        {"findings", "verify-fix"},
                        {"run", smallCase, "--expect"}}) {
      words.push_back(finding());
      EXPECT_THAT(tilefuzz(words).err, HasSubstr("pass it with --target"));
    }
  }
  EXPECT_FALSE(fs::exists(python + ".ran"));
}

TEST_F(Files, AFindingRunsOnAPythonThatItsUserHasFuzzedWith) {
  fuzz(bad);
  std::string triton = "triton:" TILEFUZZ_TEST_PYTHON;
  setTarget(triton);
  Words run = {"run", finding(), "--device", "none"};
  EXPECT_EQ(tilefuzz(run).status, 2);
  tilefuzz({"fuzz", "--count", "0", "-j1", "--target", triton, "--out",
            path("own")});
  EXPECT_EQ(tilefuzz(run).status, 0);
}

TEST_F(Files, NothingIsWrittenThroughALinkOrPublishedFromOne) {
  fuzz(bad);
  std::string secret = mine("secret", "private-text\n");
  for (const fs::path &link :
       {fs::path(out) / "summary.json", fs::path(out) / "report/index.html",
        finding() / "log.txt", finding() / "report.md",
        finding() / "duplicates/a.tile"})
    replaceByLink(link, secret);
  EXPECT_EQ(tilefuzz({"merge", out, "--out", path("all")}).status, 1);
  EXPECT_EQ(tilefuzz({"report", out}).status, 0);
  EXPECT_EQ(fuzz(bad).status, 0);
  EXPECT_EQ(readFile(secret), "private-text\n");
  for (const std::string &folder : {out, path("all")})
    for (const auto &entry : fs::recursive_directory_iterator(folder))
      if (isPlainFile(entry))
        EXPECT_THAT(readFile(entry), testing::Not(HasSubstr("private-text")))
            << entry;
}

TEST_F(Files, ALinkInPlaceOfWhatIsNeededIsRefused) {
  fs::create_directories(path("outside"));
  for (const char *entry : {"findings", "findings/assert-00000000", "backlog",
                            "campaign.db", ".lock", "known.txt"}) {
    fs::remove_all(out);
    replaceByLink(fs::path(out) / entry, path("outside"));
    Output night = fuzz(bad);
    EXPECT_EQ(night.status, 2) << entry;
    EXPECT_THAT(night.err, HasSubstr("is a link"));
  }
  EXPECT_TRUE(fs::is_empty(path("outside")));
}

TEST_F(Files, AnOutputNeverTakesThePlaceOfACaseOrOfAForeignFile) {
  std::string text = readFile(smallCase);
  std::string a = mine("a.tile", text);
  std::string b = mine("b.tile", text);
  fuzz(good);
  for (const Words &words :
       {Words{"check", "--junit", a, b},
        {"check", a, "--junit",
         mine("pytest.xml", "<testsuite name='pytest'>")},
        {"gen", "--seed", "1", "--from", path(""), "-o", a},
        {"compile", a, "-o", a},
        {"compile", b, "-o", a},
        {"gen", "--seed", "1", "--from", a, "-o", a},
        {"report", out, "--out",
         fs::path(mine("site/index.html")).parent_path()},
        {"fuzz", "--count", "1", "--out",
         fs::path(mine("data/summary.json")).parent_path()}})
    EXPECT_EQ(tilefuzz(words).status, 2) << words[0];
  EXPECT_EQ(readFile(a), text);
  EXPECT_THAT(listDirectory(path("site")), testing::SizeIs(1));
  EXPECT_EQ(readFile(path("data/summary.json")), "mine\n");

  EXPECT_EQ(tilefuzz({"minimize", a, "-o", a, "--test", "true"}).status, 0);
  EXPECT_EQ(readFile(a + ".orig"), text);

  std::string script = mine("train.py");
  for (int repeat = 0; repeat < 2; ++repeat)
    EXPECT_EQ(tilefuzz({"compile", b, "-o", script}).status, 0);
  EXPECT_EQ(readFile(script + ".orig"), "mine\n");
  EXPECT_FALSE(fs::exists(script + ".orig-2"));
}

TEST_F(Files, ASecretInAnAdaptersCommandIsStoredNowhere) {
  fuzz("exec:export API_TOKEN=hunter2; : --password 'hunter 2'; " +
       bad.substr(bad.find(':') + 1));
  ASSERT_THAT(listed("id"), testing::SizeIs(1));
  tilefuzz({"report", out});
  for (const auto &entry : fs::recursive_directory_iterator(out))
    if (entry.is_regular_file())
      EXPECT_THAT(readFile(entry), testing::Not(testing::HasSubstr("hunter")))
          << entry;
}

TEST_F(Files, ClosedStreamsChangeNothing) {
  EXPECT_EQ(
      fuzz(bad, {}, {"sh", "-c", R"(exec "$0" "$@" <&- >&- 2>&-)"}).status, 1);
  EXPECT_EQ(readFile(out + "/.lock"), "");
  EXPECT_THAT(listed("state"), ElementsAre("new"));
}

TEST_F(Files, AReaderThatHoldsTheDatabaseDoesNotStopANight) {
  fuzz(good);
  Sqlite reader(out + "/campaign.db", /*mayCreate=*/false);
  reader.run("BEGIN");
  ASSERT_EQ(reader.run("SELECT id FROM runs").size(), 1U);
  EXPECT_EQ(fuzz(good).status, 0);
  EXPECT_EQ(programs(), 16);
}

TEST_F(Files, WithoutLocksItSaysSoAndWithOneKindItWorks) {
  std::string preload =
      "LD_PRELOAD=" +
      (binaryDirectory() / "../test/libodd-file-system.so").string();
  Output none = fuzz(good, {}, {preload, "NO_FLOCK=1", "NO_RECORD_LOCKS=1"});
  EXPECT_EQ(none.status, 3);
  EXPECT_THAT(none.err, HasSubstr("a file system that has locks"));
  EXPECT_EQ(fuzz(good, {}, {preload, "NO_FLOCK=1"}).status, 0);
}

TEST_F(Files, AFindingIsOnTheDiskBeforeItIsAnnounced) {
  std::string preload =
      "LD_PRELOAD=" +
      (binaryDirectory() / "../test/libodd-file-system.so").string();
  std::string log = fuzz(bad, {}, {preload, "TELL_SYNCS=1"}).err;
  std::string before = log.substr(0, log.find("found assert-"));
  for (const char *synced : {"/minimal.tile.", "/finding.json.", "/findings\n"})
    EXPECT_THAT(before, HasSubstr(synced));
}

TEST_F(Files, AnArtifactWithoutItsHiddenFilesMergesWhole) {
  fuzz(bad);
  for (const fs::path &folder : {fs::path(out), finding()})
    for (const fs::path &file : listDirectory(folder))
      if (file.filename().string().starts_with('.'))
        fs::remove(file);
  std::string repro = readFile(finding() / "minimal.tile");
  EXPECT_EQ(tilefuzz({"merge", out, "--out", path("all")}).status, 1);
  out = path("all");
  EXPECT_EQ(readFile(finding() / "minimal.tile"), repro);
}

} // namespace
} // namespace tilefuzz::harness
