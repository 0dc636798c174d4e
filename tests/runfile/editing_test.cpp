// Tests that setting and removing values in a YAML text keeps its comments and layout.

#include "core/runfile/fields/field_value.h"
#include "core/runfile/yaml/yaml_edit.h"
#include "core/runfile/yaml/yaml_parser.h"
#include "tests/support/registry.h"

namespace paceline {

class EditingTest : public QObject {
    Q_OBJECT

    static void collectPaths(const YamlNode& node, const KeyPath& path, QList<KeyPath>& paths) {
        for (size_t index = 0; index < node.children.size(); ++index) {
            const YamlNode& child = node.children[index];
            paths.append(path + KeyPath{node.isMap() ? child.key : QString::number(index)});
            collectPaths(child, KeyPath(paths.last()), paths);
        }
    }

private Q_SLOTS:
    void changesAsLittleAsItCan_data() {
        QTest::addColumn<QString>("before");
        QTest::addColumn<QString>("change");
        QTest::addColumn<QString>("after");
        // A change is KEY=VALUE to set a value, or only KEY to remove it.
        const auto row = [](const char* name, const QString& before, const QString& change, const QString& after) {
            QTest::newRow(name) << before << change << after;
        };
        row("value", "# ü\na:\n  b: 1   # why\n  c: 2\n", "a.b=5", "# ü\na:\n  b: 5   # why\n  c: 2\n");
        row("quoted", "a: 'it''s' # why\n", "a=x", "a: x # why\n");
        row("exponent", "a: 1\n", "a=1e-3", "a: 1.0e-3\n");
        row("empty value", "a:  # why\nb: 1\n", "a=2", "a: 2  # why\nb: 1\n");
        row("new key", "a:\n    b: 1 # why\n\n# next\nc: 2\n", "a.d=3",
            "a:\n    b: 1 # why\n    d: 3\n\n# next\nc: 2\n");
        row("new section", "a: 1", "b.c.d=2", "a: 1\nb:\n  c:\n    d: 2");
        row("empty section", "a:\nb: 1\n", "a.c=2", "a:\n  c: 2\nb: 1\n");
        row("empty file", "# why\n", "a.b=1", "# why\na:\n  b: 1\n");
        row("in braces", "a: {b: 1} # why\n", "a.c=[x, y]", "a: {b: 1, c: [x, y]} # why\n");
        row("append", "a:\n- x # why\nb: 1\n", "a[1].c=2", "a:\n- x # why\n- {c: 2}\nb: 1\n");
        row("block scalar", "a: |\n  x\n  y\nb: 1\n", "a=z", "a: z\nb: 1\n");
        row("shorthand", "a: sgd # why\n", "a.m=1", "a: {type: sgd, m: 1} # why\n");
        row("merged key", "a: &a {x: 1}\nb:\n  <<: *a\n", "b.x=2", "a: &a {x: 1}\nb:\n  <<: *a\n  x: 2\n");
        row("anchor", "a: &a 1\nb: *a\n", "a=2", "a: 2\nb: 1\n");
        row("JSON", "{\n \"a\": 1\n}", "b.c=x", "{\n \"a\": 1, \"b\": {\"c\": \"x\"}\n}");
        row("remove", "a: 1\nb: 2 # why\nc: 3\n", "b", "a: 1\n# why\nc: 3\n");
        row("remove the only key", "a:\n  b:\n    c: 1\nd: 2\n", "a.b.c", "d: 2\n");
        row("remove in braces", "a: {b: 1, c: 2, d: 3}\n", "a.d", "a: {b: 1, c: 2}\n");
        row("remove after a dash", "a:\n  - b: 1\n    c: 2\n", "a[0].b", "a:\n  - c: 2\n");
        row("remove an entry", "a:\n  - b: 1\n    c: 2\n  - x\n", "a[0]", "a:\n  - x\n");
    }
    void changesAsLittleAsItCan() {
        QFETCH(QString, before);
        QFETCH(QString, change);
        const KeyPath path = splitKey(change.section('=', 0, 0));
        QTEST(change.contains('=') ? withValue(before, path, parseUserValue(path, change.section('=', 1)))
                                   : withoutValue(before, path),
              "after");
    }

    void anySeriesOfEditsKeepsCommentsAndOtherValues() {
        const QString original =
            "# one\nbase: &base\n  x: 1  # two\n  y: \"é, \\\"z\\\"\"\nmap:\n  <<: *base\n  z: ~\n  empty:\n"
            "  flow: {p: [1, 2,], q: *base}  # three\nlist:\n- a: 1\n  # four\n  b: >\n    folded\n    text\n"
            "- [x]\n-   two\n    lines\n# five\n";
        const QStringList values = {"1", "a b",        "a: b", "#",   "",    "null", "'",
                                    "[", "two\nlines", "-",    "é😀", " x ", "*a",   "cuda:0"};
        Chance chance;
        for (int trial = 0; trial < 150; ++trial) {
            QString text = original;
            for (int edit = 0; edit < 5; ++edit) {
                YamlNode expected = parseYaml(text).root;
                QList<KeyPath> paths;
                collectPaths(expected, {}, paths);
                KeyPath path = chance.oneOf(paths);
                const YamlNode target = *expected.find(path);
                if (target.isMap() || target.isList()) {
                    path << (target.isMap() ? QString("new") : QString::number(target.children.size()));
                }
                const YamlNode value = YamlNode::scalar(chance.oneOf(values));
                expected.set(path, value);
                text = withValue(text, path, value);
                QVERIFY2(parseYaml(text).root.sameValue(expected), qPrintable(text));
            }
            QVERIFY2(text.contains(QRegularExpression("(?s)# one.*# two.*# three.*# four.*# five")), qPrintable(text));
        }
    }
};

const bool hasEditingTest = registerTest<EditingTest>();

} // namespace paceline

#include "editing_test.moc"
