tilefuzz_library(store
  SOURCES Audits.cpp Backlog.cpp Capabilities.cpp Catalogue.cpp Database.cpp
          Earlier.cpp FindingFolder.cpp History.cpp Intake.cpp Joins.cpp
          Journal.cpp KnownFile.cpp Lock.cpp Merge.cpp Sqlite.cpp Upgrade.cpp
          Upstream.cpp
  LINK tilefuzz-triage SQLite::SQLite3)

# The catalogue lies beside bin/, in a build as in an installation.
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/corpus ${PROJECT_BINARY_DIR}/corpus SYMBOLIC)

tilefuzz_test(store
  SOURCES test/AuditsTest.cpp test/BacklogTest.cpp test/KnownFileTest.cpp
          test/UpstreamTest.cpp
  LINK tilefuzz-store tilefuzz-targets)
