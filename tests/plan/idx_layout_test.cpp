#include "core/base/message.h"
#include "core/plan/idx_layout.h"
#include "core/support/files.h"
#include "tests/support/registry.h"

#include <QTemporaryDir>

namespace paceline {

class IdxLayoutTest : public QObject {
    Q_OBJECT

    static IdxFiles among(const QStringList& names) {
        const QTemporaryDir folder;
        for (const QString& name : names) {
            writeFile(folder.filePath(name), {});
        }
        return findIdxFiles(toPath(folder.path()));
    }

private Q_SLOTS:
    void findsFilesAsTheyAreUsuallyNamed() {
        const IdxFiles files =
            among({"train-images.idx3-ubyte", "train-images.idx3-ubyte.gz", "train-labels.idx1-ubyte",
                   "._train-labels.idx1-ubyte", "emnist-test-images-idx3-ubyte.gz", "emnist-test-labels-idx1-ubyte.gz",
                   "README"});
        QCOMPARE(toText(files.train.inputs.filename()), "train-images.idx3-ubyte");
        QCOMPARE(toText(files.validation.value_or(IdxPair()).labels.filename()), "emnist-test-labels-idx1-ubyte.gz");
        QVERIFY_THROWS_EXCEPTION(Failure, among({"train-images-idx3-ubyte"}));
        QVERIFY_THROWS_EXCEPTION(Failure, among({"a-train-images-idx3", "b-train-images-idx3", "a-train-labels-idx1"}));
    }

    void anyHeaderIsReadOrRefused() {
        Chance chance;
        int read = 0;
        for (int trial = 0; trial < 5000; ++trial) {
            std::string bytes = {0, 0, static_cast<char>(chance.from(7, 15)), static_cast<char>(chance.from(0, 6))};
            for (int64_t left = chance.from(0, 24); left > 0; --left) {
                bytes += static_cast<char>(chance.oneOf(std::array{0, 0, 1, 255}));
            }
            try {
                const IdxHeader header = parseIdxHeader(bytes, "file");
                QVERIFY(header.samples > 0 && header.headerBytes <= bytes.size());
                QVERIFY(header.fileBytes() >= header.headerBytes + static_cast<uint64_t>(header.samples));
                ++read;
            } catch (const Failure& failure) {
                QVERIFY(failure.reason().english().starts_with("file "));
            }
        }
        QVERIFY(read > 500);
    }
};

const bool hasIdxLayoutTest = registerTest<IdxLayoutTest>();

} // namespace paceline

#include "idx_layout_test.moc"
