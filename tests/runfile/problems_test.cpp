// Tests that each mistake in a run file gets exactly one message, which names its cause.

#include "tests/runfile/sample.h"

namespace paceline {

class ProblemsTest : public QObject {
    Q_OBJECT

    static void row(const char* name, const QString& text, const QString& expected) {
        QTest::newRow(name) << text << expected;
    }

private Q_SLOTS:
    void allProblemsAreReportedWithLineAndKey() {
        const RunConfig config =
            configOf(sampleWorkload() + "training:\n  epoch: 2\n  batch_size: 0\n  precision: bf61\n"
                                        "ddp:\n  anchor: 5\n  overhead_target: 2\n");
        QCOMPARE(problemsOf(config),
                 "f:8: training.epoch: Unknown key. Did you mean epochs?\n"
                 "f:9: training.batch_size: Must be a whole number from 1, not '0'.\n"
                 "f:10: training.precision: Must be one of fp32, bf16, fp16, auto, not 'bf61'. Did you mean bf16?\n"
                 "f:12: warning: ddp.anchor: This has no effect while ddp.policy is sync.\n"
                 "f:13: ddp.overhead_target: Must be a number from 0.01 to 0.5, not '2'.");
    }

    void autoInBracketsIsTheSameAsAuto() {
        const RunConfig config = configOf(sampleWorkload() + "cluster: {hosts: [{devices: [auto]}]}\n");
        QCOMPARE(problemsOf(config), "");
        QVERIFY(!config.settings.cluster.hosts.at(0).devices.has_value());
    }

    void namesTheCause_data() {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("expected");
        const QString base = sampleWorkload();
        row("duplicate", base + "training:\n  lr: 1\n  lr: 2\n",
            "f:9: training.lr: Duplicate key: it is also given on line 8");
        row("tab", base + "training:\n\tlr: 1\n", "f:8: This line is indented with a tab");
        row("web space", base + "training:\n\u00a0 lr: 1\n", "f:8: This line has a non-breaking");
        row("comma", base + "training:\n  lr: 0,05\n", "f:8: training.lr: '0,05' has a comma");
        row("comma in braces", base + "ddp: {max_grad_norm: 0,05}\n", "f:7: ddp.max_grad_norm: '0,05' has a comma");
        row("no space", base + "training: {lr:0.1}\n", "Put a space after the colon");
        row("open quote", base + "name: 'abc\n", "f:7: The quote that opens here");
        row("syntax", base + "training:\n  lr: 1\n    seed: 2\n", "f:9: This is not valid YAML");
        row("two documents", base + "---\nname: x\n", "f:8: A second document");
        row("tag", base + "name: !ENV HOME\n", "Tags such as !ENV");
        row("no mapping", "just words", "A run file is a mapping");
        row("empty", "", "Give exactly one of model");
        row("binary", QString("PK\3\4"), "not a text file");
        row("misplaced", base + "epochs: 3\n", "Did you mean training.epochs?");
        row("other tools' name", base + "training: {learning_rate: 1}\n", "Did you mean lr?");
        row("fraction", base + "training: {epochs: 1.5}\n", "Must be a whole number");
        row("not finite", base + "training: {lr: .nan}\n", "Must be a number from 0");
        row("later version", base + "version: 2\n", "Must be 1, not '2'");
        row("two batch sizes", base + "training: {batch_size: 1, global_batch_size: 2}\n", "not both");
        row("half a hint", base + "ddp: {policy: Cadence, speed_hint: {ratio: 2}}\n", "Give both slow_rank and ratio");
        row("unused hint", base + "ddp: {speed_hint: {slow_rank: 0, ratio: 2}}\n", "warning: ddp.speed_hint");
        row("hint and ratios",
            base + "ddp: {mode: cpu-async, partition_ratios: [1], speed_hint: {slow_rank: 0, ratio: 2}}\n",
            "warning: ddp.speed_hint");
        row("unused outer", base + "ddp: {outer: diloco}\n", "warning: ddp.outer.type");
        row("unused outer rate", base + "ddp: {policy: async, outer: {lr: 1}}\n", "warning: ddp.outer.lr");
        row("nothing to send", base + "ddp: {mode: solo-0, compression: bf16}\n", "warning: ddp.compression");
        row("anchors", base + "ddp: {policy: cadence, anchor: 300}\n", "above max_anchor, which is 200");
        row("other policy", base + "ddp: {mode: cpu-async, policy: cadence}\n", "contradicts cadence");
        row("micro-batches alone", base + "model_parallel: {pipeline_config: {num_micro_batches: 2}}\n",
            "warning: model_parallel.pipeline_config.num_micro_batches");
        row("contradiction", base + "ddp: {mode: nccl-sync, backend: gloo}\n", "contradicts cpu");
        row("unused option", base + "training: {optimizer: {momentum: 0.9}}\n", "warning: training.optimizer.momentum");
        const QString hosts = base + "cluster:\n  hosts:\n  - ";
        row("device", hosts + "devices: [gpu0]\n", "f:9: cluster.hosts[0].devices: 'gpu0' is not a device");
        row("GPU twice", hosts + "devices: [cuda, 'cuda:0']\nddp: {backend: nccl}\n", "named twice");
        row("hinted rank", hosts + "devices: [cpu, cpu]\nddp: {policy: async, speed_hint: {slow_rank: 2, ratio: 2}}\n",
            "There is no rank 2");
        row("NCCL on the CPU", hosts + "devices: [cpu]\nddp: {backend: nccl}\n", "f:10: ddp.backend: NCCL needs a GPU");
        row("ratios", hosts + "devices: [cpu]\nddp: {partition_ratios: [1, 2]}\n", "2 ratios for 1 ranks");
        row("option as host", hosts + "ssh: -oProxyCommand=x\n", "is not an SSH host");
        row("host twice", hosts + "name: a\n  - name: a\n", "Two hosts are named 'a'");
        row("named address", hosts + "address: box\n", "numeric IP address");
        const auto withLayer = [&](const QString& layer) { return QString(base).replace("{type: flatten}", layer); };
        row("layer type", withLayer("{type: flaten}"), "Did you mean flatten?");
        row("layer option", withLayer("{type: dropout, q: 1}"), "layers[0].q: Unknown key. Did you mean p?");
        row("needed option", withLayer("{type: linear}"), "layers[0].out_features: This is needed");
        row("kernel", withLayer("{type: max_pool, kernel_size: 30}"),
            "f:4: workload.model.layers[0]: A 30 x 30 kernel does not fit an input of 1 x 28 x 28");
        row("heads", withLayer("{type: transformer_block, num_heads: 3}"), "nhead is 3, which does not divide 28");
        row("input size", withLayer("{type: linear, in_features: 784, out_features: 1}"),
            "in_features is 784, but the input has 28");
        row("no flatten", withLayer("{type: relu}"), "f:5: workload.model.layers[1]: The model gives 28 x 10");
        row("input name", withLayer("{type: relu, inputs: [x]}"), "No earlier layer is named 'x'");
        row("huge", withLayer("{type: linear, out_features: 16000000, repeat: 9}"), "The model passes");
        row("no data", QString(base).replace("fashion-mnist", "absent"),
            "f:6: workload.dataset.root: Cannot open the data folder");
        row("size", base + "#" + QString(1 << 20, 'x'), "up to 1 MiB");
        row("depth", "a: " + QString(5000, '[') + QString(5000, ']'), "more than 32 levels");
        row("cycle", "a: &a [*a]", "inside its own anchor");
        QString billionLaughs = "a0: &a0 [x, x]\n";
        for (int level = 1; level < 25; ++level) {
            billionLaughs += QString("a%1: &a%1 [*a%2, *a%2, *a%2]\n").arg(level).arg(level - 1);
        }
        row("expansion", billionLaughs, "once its aliases are expanded");
    }
    void namesTheCause() {
        QFETCH(QString, text);
        QFETCH(QString, expected);
        const RunConfig config = configOf(text);
        QVERIFY2(problemsOf(config).contains(expected) && config.problems.size() == 1, qPrintable(problemsOf(config)));
        QCOMPARE(config.isValid(), expected.startsWith("warning"));
    }
};

const bool hasProblemsTest = registerTest<ProblemsTest>();

} // namespace paceline

#include "problems_test.moc"
