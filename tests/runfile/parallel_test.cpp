// Tests how the `model_parallel` settings place layers on ranks, and how dragging in the plan edits those settings.

#include "core/runfile/editing/placement_edit.h"
#include "tests/runfile/sample.h"

namespace paceline {

class ParallelTest : public QObject {
    Q_OBJECT

    /// A run file with this `model_parallel` section. Its model has seven layers, and 1 to 4 are transformer blocks.
    static QString runFileWith(const QString& parallel, const QString& devices = "cpu, cpu") {
        return R"(workload:
  model:
    layers:
      - {type: linear, out_features: 24}
      - {type: transformer_block, name: blocks, nhead: 4, dim_feedforward: 48, repeat: 4}
      - {type: flatten}
      - {type: linear, name: head, out_features: 10}  # stays
  dataset: {root: /usr/share/datasets/fashion-mnist}
cluster: {hosts: [{name: a, devices: [)" +
               devices + "]}]}\nmodel_parallel: {" + parallel + "}\n";
    }

    /// The ranks that hold each layer, as in "0 0 01 1". If there is no plan, it returns the problems instead.
    static QString placementOf(const QString& text, const QStringList& overrides = {}) {
        const RunConfig config = configOf(text, overrides);
        if (!config.planned) {
            return problemsOf(config);
        }
        QStringList places;
        for (const Members& holders : config.planned->plan.placement.holders) {
            QString& ranks = places.emplace_back();
            for (const int member : holders) {
                ranks += QString::number(config.planned->rankOf(member));
            }
        }
        return places.join(' ');
    }

private Q_SLOTS:
    /// tests/gpu measures the same figures on the device.
    void plansCountTheTrueBytesForEachParameter() {
        const auto bytesWith = [](const QStringList& overrides) {
            const QString text = runFileWith("pipeline_config: {num_stages: 2}", "cpu, cpu, cpu, cpu");
            const ParallelSpec spec = configOf(text, overrides).planned->plan.spec;
            return 4 * (1 + spec.optimizerCopies + spec.workingCopies);
        };
        QCOMPARE(bytesWith({}), 16);
        QCOMPARE(bytesWith({"ddp.compression=bf16"}), 22);
        QCOMPARE(bytesWith({"ddp.policy=cadence"}), 20);
        QCOMPARE(bytesWith({"ddp.policy=cadence", "ddp.outer.type=diloco"}), 24);
        QCOMPARE(bytesWith({"ddp.policy=async"}), 28);
    }

    void layouts_data() {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("expected");
        const auto row = [](const QString& parallel, const char* expected, const QString& devices = "cpu, cpu") {
            QTest::newRow(qPrintable(parallel + " on " + devices)) << runFileWith(parallel, devices) << expected;
        };
        const QString fourCores = "cpu:0, cpu:1, cpu:2, cpu:3";
        row("", "0 0 0 0 0 0 0");
        row("pipeline_config: {num_stages: 2}", "0 0 0 1 1 1 1");
        row("pipeline_config: {num_stages: 4, schedule: interleaved}", "0 0 1 0 1 1 1");
        row("pipeline_config: {stage_devices: [a/cpu, a/cpu]}", "0 0 0 1 1 1 1");
        row("pipeline_config: {stage_devices: [a/cpu:3, cpu:1]}", "3 3 3 1 1 1 1", fourCores);
        row("pipeline_config: {num_stages: 2}, tensor_parallel_config: {tp_size: 2}", "01 01 01 23 23 23 23",
            fourCores);
        row("pipeline_config: {stage_devices: [2, 0]}, tensor_parallel_config: {tp_size: 2}", "23 23 23 01 01 01 01",
            fourCores);
        row("tensor_parallel_config: {devices: [0, 2]}", "02 02 02 02 02 02 02", fourCores);
        row("layer_placement: {blocks: {stage: 0}, 5: {stage: 1}}", "0 0 0 0 0 1 1");
        row("layer_placement: {blocks: {stage: 1}, blocks.0: {stage: 0}}", "0 0 1 1 1 1 1");
        row("layer_placement: {0: {stage: 0, device: 1}, head: {stage: 1, device: 0}}", "1 1 1 0 0 0 0");
        row("layer_placement: {head: {device: 0}}", "1 1 1 0 0 0 0");
        row("layer_placement: {0: Auto, 1: {stage: '1', device: auto}}", "0 1 1 1 1 1 1");
        row("layer_placement: auto", "0 0 0 1 1 1 1");
        row("pipeline_config: {num_stages: 4}", "or the interleaved schedule");
        row("layer_placement: {0: auto}", "0 0 0 1 1 1 1");
        row("layer_placement: {0: {device: 1}, blocks: {split: [0, 1]}, 5: {device: 0}}", "1 01 01 01 01 0 0");
        row("layer_placement: {0: {device: 0}, blocks: {device: 1}, head: {device: 0}, 5: {device: 0}}",
            "0 1 1 1 1 0 0");

        // These are refused, and the expected text is part of the message.
        row("pipeline_config: {num_stages: 3}", "f:10: model_parallel.pipeline_config.num_stages: A replica takes 3 "
                                                "ranks (3 in the pipeline x tp_size 1), but the run has 2");
        row("pipeline_config: {num_stages: 3}",
            "A replica takes 3 ranks (3 in the pipeline x tp_size 1), but the run has 4", fourCores);
        row("pipeline_config: {num_stages: 8, schedule: interleaved}", "has 7 layers, too few for 8 stages");
        row("pipeline_config: {num_stages: 4, schedule: interleaved, num_micro_batches: 3}",
            "needs a multiple of 2, not 3");
        row("pipeline_config: {schedule: interleaved, stage_devices: [0, 0, 1, 1]}", "go to the 2 devices in turn");
        row("pipeline_config: {num_stages: 2, num_micro_batches: 33}", "This is 33, but a replica takes 32 samples");
        row("pipeline_config: {num_stages: 2, num_micro_batches: 2, micro_batch_size: 2}", "not both");
        row("pipeline_config: {num_stages: 3, stage_devices: [0, 1]}", "There are 3 stages, but this lists 2");
        row("pipeline_config: {stage_devices: [a/cpu, b/cpu]}", "no device 'b/cpu'");
        row("tensor_parallel_config: {tp_size: 3}", "Layer blocks.0 has nhead 4, which 3 ranks cannot share",
            "cpu, cpu, cpu");
        row("tensor_parallel_config: {tp_size: 4, split_dim: 1}", "Layer head has out_features 10, which 4 ranks",
            fourCores);
        row("tensor_parallel_config: {tp_size: 2, devices: [0, 0]}", "Name that many different ones");
        row("layer_placement: {block: auto}", "no layer 'block'. Give a number from 0 to 6, or a name: blocks, head");
        row("layer_placement: {0: {device: cpu}}", "could be rank 0 or rank 1");
        row("layer_placement: {0: {stage: 1}, 3: {stage: 0}}", "no layer is left for stage 0");
        row("layer_placement: {2: {stage: 1}, 3: {stage: 0}}", "Stages follow the layers' order");
        row("layer_placement: {head: {stage: 1}, 6: {stage: 0}}", "are given different places");
        row("layer_placement: {0: {stag: 1}}", "layer_placement.0: Must be auto, {device: D}");
        row("layer_placement: {0: {split: [0, 0]}}", "named twice");
        row("pipeline_config: {num_stages: 2}, layer_placement: {3: {stage: 2}}", "no stage 2. Choose from 0 to 1");
        row("pipeline_config: {num_stages: 2}, layer_placement: {0: {device: 0}, 1: {device: 1}, 2: {device: 0}}",
            "leave num_stages out");
    }
    void layouts() {
        QFETCH(QString, text);
        QFETCH(QString, expected);
        QVERIFY2(placementOf(text).contains(expected), qPrintable(placementOf(text)));
    }

    void whatHasNoEffectOrWontFitIsWarnedOf() {
        const auto expectWarning = [](const QString& text, const QStringList& overrides, const char* expected) {
            const RunConfig config = configOf(text, overrides);
            QVERIFY2(config.isValid() && problemsOf(config).contains(expected), qPrintable(problemsOf(config)));
        };
        const QString staged = runFileWith("pipeline_config: {num_stages: 2}");
        QCOMPARE(problemsOf(configOf(staged)), "");
        expectWarning(staged, {"ddp.mode=solo-0"}, "num_stages: This has no effect on a run of one rank");
        expectWarning(staged, {"ddp.compression=bf16"}, "no effect on a run of one replica");
        expectWarning(staged, {"model_parallel.tensor_parallel_config.split_dim=row"},
                      "no effect while no layer is split");
        expectWarning(staged, {"model_parallel.pipeline_config.schedule=interleaved"}, "Set num_stages to 4");
        expectWarning(staged, {"workload.model.layers[1].dim_feedforward=16000000", "training.batch_size=100000"},
                      "Rank 0 is likely to run out of memory");
        QVERIFY(problemsOf(configOf(staged, {"ddp.partition_ratios=[1, 2]"})).contains("2 ratios for 1 replicas"));
        QCOMPARE(placementOf(staged, {"ddp.speed_hint={slow_rank: 1, ratio: 3}"}), "0 0 0 0 1 1 1");
        expectWarning(staged,
                      {"workload.model.layers[3]=batch_norm",
                       "workload.model.layers[4]={type: linear, out_features: 10}",
                       "model_parallel.pipeline_config.micro_batch_size=1"},
                      "batch_norm takes no statistics");
        expectWarning(
            runFileWith("tensor_parallel_config: {tp_size: 2}"),
            {"workload.model.layers=[{type: linear, out_features: 999}, {type: linear, out_features: 999}, flatten, "
             "{type: linear, out_features: 11}]"},
            "each rank has a copy of the rest");
        QCOMPARE(placementOf(staged, {"model_parallel.layer_placement.blocks.3={stage: 0}"}), "0 0 0 0 0 1 1");
        QCOMPARE(placementOf(staged, {"model_parallel.layer_placement.1.stage=1"}), "0 1 1 1 1 1 1");
    }

    void draggingMovesOnlyWhatWasDragged() {
        const auto dragLayer = [](const QString& text, int node, int member) {
            return withLayerOnMember(text, *configOf(text).planned, node, member);
        };
        const QString staged = runFileWith("pipeline_config: {num_stages: 3}", "cpu, cpu, cpu");
        const QString pushed = withStageStartingAt(staged, *configOf(staged).planned, 1, 6);
        QCOMPARE(placementOf(pushed), "0 0 0 0 0 1 2");
        QVERIFY(pushed.contains("# stays"));
        QCOMPARE(placementOf(dragLayer(pushed, 2, 1)), "0 0 1 1 1 1 2");
        QCOMPARE(placementOf(dragLayer(pushed, 3, 2)), "0 0 1 2 2 2 2");
        const QString byDevice = runFileWith("layer_placement: {0: {device: 1}, 4: {device: 1}, 5: {device: 0}}");
        QCOMPARE(placementOf(dragLayer(byDevice, 2, 0)), "1 1 0 1 1 0 0");
        QCOMPARE(placementOf(dragLayer(runFileWith("layer_placement: {head: {device: 0}}"), 1, 0)), "1 0 0 0 0 0 0");
        QCOMPARE(placementOf(dragLayer(runFileWith("tensor_parallel_config: {tp_size: 2}"), 6, 1)),
                 "01 01 01 01 01 01 1");
    }
};

const bool hasParallelTest = registerTest<ParallelTest>();

} // namespace paceline

#include "parallel_test.moc"
