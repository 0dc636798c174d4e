// Tests the edits that the layer diagram makes to a run file's text, and the shapes that it shows for a broken model.

#include "core/runfile/editing/layer_edit.h"
#include "core/runfile/editing/partial_graph.h"
#include "core/runfile/fields/layer_fields.h"
#include "core/runfile/yaml/yaml_edit.h"
#include "core/runfile/yaml/yaml_parser.h"
#include "tests/runfile/sample.h"

namespace paceline {

class LayerEditTest : public QObject {
    Q_OBJECT

    static QString model(const QString& layers, const QString& rest = {}) {
        return "workload:\n  model:\n    layers:\n" + layers +
               "  dataset: {root: /usr/share/datasets/fashion-mnist}\n" + rest;
    }
    static QString placement(const QString& text) {
        return parseYaml(text).root.find({"model_parallel", "layer_placement"})->flowText();
    }

private Q_SLOTS:
    void anEntryMovesWithItsComments() {
        const QStringList blocks = {"  # first\n  - {type: a}  # ä\n",
                                    "  - type: b\n    # within\n    size: 2  # two\n", "  # above\n  -\n    type: c\n",
                                    "  - d\n", "  - [1,\n     2]  # long\n"};
        Chance chance;
        QStringList order = blocks;
        const auto currentText = [&] { return "top: 1  # stays\nlist:\n" + order.join("") + "# stays too\nend: 2"; };
        for (int trial = 0; trial < 200; ++trial) {
            const QString before = currentText();
            const int64_t from = chance.from(0, 4);
            const int64_t to = chance.from(0, 4);
            order.move(from, to);
            QCOMPARE(withEntryMoved(before, {"list"}, static_cast<size_t>(from), static_cast<size_t>(to)),
                     currentText());
        }
        QCOMPARE(withEntryMoved("l:\n- a # 1\n- b # 2", {"l"}, 1, 0), "l:\n- b # 2\n- a # 1");
        QCOMPARE(withEntryMoved(R"({"l": [{"a": 1}, 2, "c"]})", {"l"}, 0, 2), R"({"l": [2, "c", {"a": 1}]})");
        const QString anchored = withEntryMoved("l:\n- &x {a: 1}\n- b\n- *x\n", {"l"}, 2, 0);
        QCOMPARE(parseYaml(anchored).root.flowText(), "{l: [{a: 1}, {a: 1}, b]}");
        QVERIFY_THROWS_EXCEPTION(Failure, withEntryMoved("l: [a]", {"l"}, 0, 1));
    }

    void aKeyChangesWhereItStands() {
        QCOMPARE(withKey("m:\n  a: 1  # one\n  b: 2\n", {"m", "a"}, "c d"), "m:\n  c d: 1  # one\n  b: 2\n");
        QCOMPARE(withKey(R"({"m": {"a": 1}})", {"m", "a"}, "7"), R"({"m": {"7": 1}})");
        QVERIFY_THROWS_EXCEPTION(Failure, withKey("m: {a: 1, b: 2}", {"m", "a"}, "b"));
    }

    void everyTypeStartsWithTheOptionsThatItNeeds() {
        for (const QString& type : layerTypeField().words) {
            for (const QString& text :
                 {withLayerAdded(sampleWorkload(), 1, type), withLayerType(sampleWorkload(), 1, type)}) {
                const RunConfig config = configOf(text);
                QCOMPARE(layerEntries(config.root)[1].type, type);
                QVERIFY2(std::ranges::none_of(config.problems,
                                              [](const Problem& problem) { return problem.key.contains("]."); }),
                         qPrintable(problemsOf(config)));
            }
        }
    }

    /// If all layers have the same shape, the model stays valid whatever is added, connected, renamed or removed.
    void theGraphStaysConnected() {
        QString text = model("      - flatten  # first\n      - {type: linear, out_features: 10}\n      - relu\n");
        Chance chance;
        enum Action : uint8_t { Add, AddSkipConnection, Rename, Remove };
        int skipConnections = 0;
        for (int trial = 0; trial < 120; ++trial) {
            const std::vector<LayerEntry> entries = layerEntries(parseYaml(text).root);
            const auto to = static_cast<size_t>(chance.from(2, std::ssize(entries) - 1));
            const auto from = static_cast<size_t>(chance.from(1, static_cast<int64_t>(to) - 1));
            const int64_t action = std::min<int64_t>(chance.from(0, 4), Remove); // Removing is twice as likely.
            // Removing such a layer would leave a merge with only one input.
            const bool isMergedWithPrevious = std::ranges::any_of(entries, [&](const LayerEntry& other) {
                return other.mergesInputs() && std::ranges::count(other.inputs, static_cast<int>(to) - 1) > 0 &&
                       std::ranges::count(other.inputs, static_cast<int>(to)) > 0;
            });
            if (action == Add) {
                text = withLayerAdded(text, to, "gelu");
            } else if (action == AddSkipConnection) {
                text = withSkipConnection(text, from, to, "add");
                ++skipConnections;
            } else if (action == Rename) {
                text = withLayerName(text, to, QString("n%1").arg(trial));
            } else if (entries.size() > 3 && !isMergedWithPrevious) {
                text = withoutLayer(text, to);
            }
            QVERIFY2(configOf(text).isValid(), qPrintable(text + problemsOf(configOf(text))));
        }
        QVERIFY(skipConnections > 10 && text.contains("- flatten  # first\n"));
    }

    void theLayersBeforeAFaultKeepTheirShapes() {
        const auto shapes = [](const QString& layers) {
            QStringList texts;
            const RunConfig config = configOf(model("      [" + layers + "]\n"));
            for (const GraphNode& node : partialGraph(config, {28, 28}).value_or(LayerGraph()).nodes) {
                texts << QString::fromStdString(shapeText(node.shape));
            }
            return texts.join(", ");
        };
        const QString pool = "{type: max_pool, kernel_size: 2, name: a}, ";
        QCOMPARE(shapes(pool + "flatten, {type: max_pool, kernel_size: 2}, relu"), "1 x 14 x 14, 196");
        QCOMPARE(shapes(pool + "{type: linear, out_features: x}, relu"), "1 x 14 x 14");
        QCOMPARE(shapes(pool + "{type: flatten, name: b}, {type: relu, inputs: [a]}, {type: add, inputs: [b, a]}"),
                 "1 x 14 x 14, 196");
        QCOMPARE(shapes("nonsense"), "");
    }

    void placementsFollowTheirLayers() {
        const QString text = model("      - flatten\n      - {type: relu, name: act, repeat: 3}\n      - gelu\n",
                                   "model_parallel:\n  layer_placement: {0: a, 2: b, 4: c, act.1: d}\n");
        QCOMPARE(placement(withLayerAdded(text, 1, "relu")), "{0: a, 3: b, 5: c, act.1: d}");
        QCOMPARE(placement(withLayerMoved(text, 2, 0)), "{1: a, 3: b, 0: c, act.1: d}");
        QCOMPARE(placement(withLayerMoved(text, 1, 2)), "{0: a, 3: b, 1: c, act.1: d}");
        QCOMPARE(placement(withoutLayer(text, 1)), "{0: a, 1: c}");
        QCOMPARE(placement(withLayerName(text, 1, "bend")), "{0: a, 2: b, 4: c, bend.1: d}");
    }
};

const bool hasLayerEditTest = registerTest<LayerEditTest>();

} // namespace paceline

#include "layer_edit_test.moc"
