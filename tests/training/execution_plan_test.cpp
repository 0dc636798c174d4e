// Tests the model-parallel planner: against the known formulas of the pipeline schedules, against brute force, and on
// random models and layouts.

#include "core/training/parallel/plan_forecast.h"
#include "core/training/parallel/plan_walk.h"
#include "core/training/parallel/stage_balance.h"
#include "tests/support/registry.h"

#include <set>

namespace paceline {

class ExecutionPlanTest : public QObject {
    Q_OBJECT

    static LayerSpec linear(double size) { return {.type = "linear", .options = {{"out_features", size}}}; }

    static ModelOutline equalLayers(int64_t count) {
        LayerSpec layer = linear(12);
        layer.repeat = count;
        return outlineOf(inferGraph({layer}, {12}));
    }

    static DeviceProfile uniformProfile(const ModelOutline& model, double forward) {
        return {.forwardSeconds = std::vector(model.nodes.size(), forward),
                .backwardSeconds = std::vector(model.nodes.size(), 2 * forward)};
    }

    static ParallelSpec specOf(const ParallelRequest& request, int ranks, int64_t batch = 64) {
        ParallelSpec spec = arrangeRanks(request, ranks);
        planMicroBatches(spec, request, batch, 1, {});
        return spec;
    }

    static ExecutionPlan planOf(const ModelOutline& model, const ParallelRequest& request, int ranks) {
        const ParallelSpec spec = specOf(request, ranks);
        return makePlan(model, spec, ReplicaProfile(size_t(spec.ranksPerReplica()), assumedProfile(model, 1)));
    }

    static std::string layerName(int64_t index) { return std::string("n").append(std::to_string(index)); }

    /// Returns a chain of random layers of one width, with skip connections.
    static ModelOutline randomModel(Chance& chance) {
        const LayerSpec first = chance.from(0, 1) == 0 ? LayerSpec{.type = "relu"} : linear(12);
        std::vector<LayerSpec> layers = {first, linear(12)};
        for (int64_t left = chance.from(2, 14); left > 0; --left) {
            const bool normFirst = chance.from(0, 1) == 1;
            const LayerSpec block{.type = "transformer_block",
                                  .options = {{"nhead", 6.0}, {"dim_feedforward", 24.0}, {"norm_first", normFirst}}};
            const std::vector<LayerSpec> choices = {linear(12), {"gelu"}, {"layer_norm"}, {"add"}, block};
            layers.push_back(chance.oneOf(choices));
        }
        for (int64_t index = 0; index < std::ssize(layers); ++index) {
            LayerSpec& layer = layers[size_t(index)];
            layer.name = layerName(index);
            if (layer.type == "add") {
                layer.inputs = {layerName(index - 1), layerName(chance.from(0, index - 1))};
            }
        }
        return outlineOf(inferGraph(layers, {5, 12}));
    }

    /// Returns a request and its number of ranks. The request either names devices for many layers, or has stages in
    /// rank order and perhaps one layer on another device.
    static std::pair<ParallelRequest, int> randomRequest(Chance& chance, int nodes) {
        const auto number = [&](int least, int most) { return static_cast<int>(chance.from(least, most)); };
        ParallelRequest request;
        request.splitDim = static_cast<SplitDim>(number(0, 2));
        request.schedule = static_cast<Schedule>(number(0, 1));
        request.microBatches = number(1, 6);
        if (number(0, 2) == 0) {
            for (int node = 0; node < nodes; node += number(1, 2)) {
                const int device = number(0, 3);
                LayerRule rule{.layer = std::to_string(node), .devices = {device}};
                if (number(0, 2) == 0) {
                    rule.devices.push_back((device + number(1, 3)) % 4);
                }
                request.rules.push_back(rule);
            }
            return {request, 12};
        }
        const int lanes = number(1, 4);
        const int stagesPerLane = lanes > 1 ? number(1, 3) : 1;
        const int tensorParallelSize = number(1, 3);
        request.stages = lanes * stagesPerLane;
        request.tensorParallelSize = tensorParallelSize;
        if (stagesPerLane > 1) {
            request.schedule = Schedule::Interleaved;
            request.microBatches = lanes * number(1, 3);
        }
        const int ranksPerReplica = lanes * tensorParallelSize;
        if (number(0, 1) == 1) {
            request.rules.push_back(
                {.layer = std::to_string(number(0, nodes - 1)), .devices = {number(0, ranksPerReplica - 1)}});
        }
        const int replicas = stagesPerLane > 1 ? 1 : number(1, 2);
        return {request, ranksPerReplica * replicas};
    }

    /// Follows the tensors through a plan. No tensor may be read before all its writes are done, and no unit may be
    /// computed twice, or backward before forward.
    struct DataFlowChecker : PlanVisitor {
        /// A member, a micro-batch, a value or a unit, and whether the pass is backward.
        using Key = std::tuple<int, int, int, bool>;

        explicit DataFlowChecker(const ExecutionPlan& checked) : plan(checked) {}

        void onLocalOp(int member, const Op& op) override {
            for (const int value : plan.reads(op)) {
                const Key tensor{member, op.microBatch, value, op.backward};
                const bool isNeeded = !op.backward || plan.value(value).hasGradient;
                require(!isNeeded || written.contains(tensor));
                read.insert(tensor);
            }
            for (const int value : plan.writes(op)) {
                const Key tensor{member, op.microBatch, value, op.backward};
                require(!read.contains(tensor));
                written.insert(tensor);
            }
            if (op.kind == OpKind::Compute) {
                const Key pass{member, op.microBatch, op.unit, op.backward};
                require(!op.backward || computed.contains({member, op.microBatch, op.unit, false}));
                require(!computed.contains(pass));
                computed.insert(pass);
            }
        }
        void onTransfer(int sender, const Op& send, const Op& receive) override {
            onLocalOp(sender, send);
            onLocalOp(send.peer, receive);
        }
        void onCollective(const Op& op) override {
            for (const int member : plan.group(op.peer)) {
                onLocalOp(member, op);
            }
        }
        void require(bool condition) { sound = sound && condition; }

        const ExecutionPlan& plan;
        std::set<Key> written;
        std::set<Key> read;
        std::set<Key> computed;
        bool sound = true;
    };

    static void checkPlacement(const ExecutionPlan& plan) {
        const Placement& placement = plan.placement;
        QVERIFY(std::ranges::is_sorted(placement.stageOf));
        QCOMPARE(std::set(placement.stageOf.begin(), placement.stageOf.end()).size(), placement.stages.size());
        for (const LayerRule& rule : plan.spec.rules) {
            QCOMPARE(placement.holders[std::stoul(rule.layer)], rule.devices);
        }
    }

    /// Also checks that every unit with trained weights gets its backward pass, on all its members.
    static void checkDataFlow(const ExecutionPlan& plan) {
        DataFlowChecker flow(plan);
        walkPlan(plan, flow);
        QVERIFY(flow.sound);
        const auto hasTrainedWeights = [&](const LayerOp& layerOp) {
            return layerOp.part != LayerPart::Input && plan.model.nodes[size_t(layerOp.node)].trainedValues() > 0;
        };
        for (int index = 0; index < std::ssize(plan.units); ++index) {
            const Unit& unit = plan.units[size_t(index)];
            if (std::ranges::none_of(unit.layerOps, hasTrainedWeights)) {
                continue;
            }
            for (const int member : plan.group(unit.group)) {
                QVERIFY(flow.computed.contains({member, plan.spec.microBatches - 1, index, true}));
            }
        }
    }

    static bool isRefused(const ExecutionPlan& plan, const char* code) {
        try {
            verifyPlan(plan);
        } catch (const Failure& failure) {
            return failure.reason().code == code;
        }
        return false;
    }

private Q_SLOTS:
    void schedulesTakeTheTimesThatTheirFormulasGive_data() {
        QTest::addColumn<int>("ranks");
        QTest::addColumn<int>("microBatches");
        QTest::addColumn<double>("plain");
        QTest::addColumn<double>("interleaved");
        QTest::newRow("2") << 2 << 4 << 15.0 << 13.5;
        QTest::newRow("4") << 4 << 8 << 33.0 << 28.5;
        QTest::newRow("8") << 8 << 16 << 69.0 << 58.5;
    }
    void schedulesTakeTheTimesThatTheirFormulasGive() {
        QFETCH(int, ranks);
        QFETCH(int, microBatches);
        QFETCH(double, plain);
        QFETCH(double, interleaved);
        const ModelOutline model = equalLayers(2 * ranks);
        const ReplicaProfile profiles(size_t(ranks), uniformProfile(model, 0.5));
        for (const Schedule schedule : {Schedule::GPipe, Schedule::OneForwardOneBackward, Schedule::Interleaved}) {
            const int stagesPerLane = schedule == Schedule::Interleaved ? 2 : 1;
            const ParallelSpec spec =
                specOf({.stages = stagesPerLane * ranks, .schedule = schedule, .microBatches = microBatches}, ranks);
            const PlanForecast forecast(makePlan(model, spec, profiles), profiles);
            QCOMPARE(forecast.stepSeconds, stagesPerLane == 2 ? interleaved : plain);
            QCOMPARE(forecast.idleShare, (ranks - 1.0) / (stagesPerLane * microBatches + ranks - 1));
            if (schedule == Schedule::Interleaved) {
                continue;
            }
            const auto bytesPerMicroBatch =
                static_cast<double>(2 * model.nodes[0].savedActivationBytes * spec.microBatchSamples);
            for (int rank = 0; rank < ranks; ++rank) {
                const int inFlight = schedule == Schedule::GPipe ? microBatches : ranks - rank;
                QCOMPARE(forecast.members[size_t(rank)].activationBytes, bytesPerMicroBatch * inFlight);
            }
        }
    }

    void randomLayoutsOfRandomGraphsAreSound() {
        Chance chance;
        int plansMade = 0;
        for (int trial = 0; trial < 1500; ++trial) {
            const ModelOutline model = randomModel(chance);
            const auto [request, ranks] = randomRequest(chance, static_cast<int>(model.nodes.size()));
            ExecutionPlan plan;
            try {
                plan = planOf(model, request, ranks);
            } catch (const PlanFailure& failure) {
                QVERIFY2(QStringList({"too_many_stages", "cannot_split", "nothing_to_split", "no_placement"})
                             .contains(failure.reason().code.c_str()),
                         failure.what());
                continue;
            }
            ++plansMade;
            checkPlacement(plan);
            checkDataFlow(plan);
            if (QTest::currentTestFailed()) {
                return;
            }
            // An evaluation leaves out the backward ops, and a small batch the last micro-batches. Neither may
            // deadlock.
            const int64_t usedMicroBatches = chance.from(1, plan.spec.microBatches);
            const bool forwardOnly = chance.from(0, 1) == 1;
            for (std::vector<Op>& ops : plan.ops) {
                std::erase_if(ops, [&](const Op& op) {
                    return op.microBatch >= usedMicroBatches || (forwardOnly && op.backward);
                });
            }
            verifyPlan(plan);
        }
        QVERIFY2(plansMade > 900, qPrintable(QString::number(plansMade)));
    }

    void verificationFindsADeadlockAndSwappedTensors() {
        const ExecutionPlan sound =
            planOf(equalLayers(2), {.stages = 2, .schedule = Schedule::GPipe, .microBatches = 2}, 2);
        ExecutionPlan plan = sound;
        const auto isSend = [](const Op& op) { return op.kind == OpKind::Send; };
        std::vector<Op>& first = plan.ops[0];
        std::iter_swap(std::ranges::find_if(first, isSend), std::find_if(first.rbegin(), first.rend(), isSend));
        QVERIFY(isRefused(plan, "mixed_up"));
        plan = sound;
        // Both ranks would receive first. With buffers or tags this might pass.
        std::ranges::stable_partition(plan.ops[0], [](const Op& op) { return op.kind == OpKind::Receive; });
        QVERIFY(isRefused(plan, "deadlock"));
        plan = planOf(equalLayers(2), {.tensorParallelSize = 2}, 2);
        std::erase_if(plan.ops[1], [](const Op& op) { return op.kind == OpKind::AllReduce; });
        QVERIFY(isRefused(plan, "deadlock"));
    }

    void aBlockCostsTwoAllReducesEachWayAndAColumnRowPairOne() {
        const LayerSpec block{.type = "transformer_block", .options = {{"nhead", 2.0}, {"dim_feedforward", 16.0}}};
        const auto communications = [](const std::vector<LayerSpec>& layers, bool backward) {
            const ExecutionPlan plan = planOf(outlineOf(inferGraph(layers, {3, 8})), {.tensorParallelSize = 2}, 2);
            return std::ranges::count_if(
                plan.ops[0], [&](const Op& op) { return op.kind >= OpKind::Send && op.backward == backward; });
        };
        for (const bool backward : {false, true}) {
            QCOMPARE(communications({{"layer_norm"}, block}, backward), 2);
            QCOMPARE(communications({{"layer_norm"}, linear(32), {"relu"}, linear(8)}, backward), 1);
        }
    }

    void aSkipConnectionGoesStraightToItsConsumer() {
        std::vector<LayerSpec> layers(3, linear(8));
        layers[0].name = "first";
        layers[2].name = "third";
        layers.push_back({.type = "add", .inputs = {"first", "third"}});
        const ExecutionPlan plan = planOf(outlineOf(inferGraph(layers, {8})),
                                          {.stages = 3, .schedule = Schedule::GPipe, .microBatches = 1}, 3);
        std::multiset<int> receivers;
        for (const Op& op : plan.ops[0]) {
            if (op.kind == OpKind::Send) {
                receivers.insert(op.peer);
            }
        }
        QCOMPARE(receivers.count(1), 1);
        QCOMPARE(receivers.count(2), 1);
        QCOMPARE(plan.levels().size(), 4);
    }

    void stagesFollowSpeedAndThenMemory() {
        const ModelOutline model = equalLayers(8);
        const ParallelSpec spec = specOf({.stages = 2}, 2);
        ReplicaProfile profiles = {uniformProfile(model, 1), uniformProfile(model, 3)};
        const auto layersInFirstStage = [&] {
            return std::ranges::count(makePlan(model, spec, profiles).placement.stageOf, 0);
        };
        const auto warnings = [&] {
            const ExecutionPlan plan = makePlan(model, spec, profiles);
            return PlanForecast(plan, profiles).warnings(plan).size();
        };
        QCOMPARE(layersInFirstStage(), 6);
        const double layer = PlanForecast(makePlan(model, spec, profiles), profiles).members[0].bytes() / 6;
        profiles[0].memoryBytes = 3.5 * layer;
        QCOMPARE(layersInFirstStage(), 3);
        QCOMPARE(warnings(), 0);
        profiles[1].memoryBytes = layer;
        QCOMPARE(layersInFirstStage(), 6); // Nothing fits, and this overfills least.
        QCOMPARE(warnings(), 2);
    }

    void theSlowestStageIsAsFastAsAnyCutMakesIt() {
        Chance chance;
        for (int trial = 0; trial < 300; ++trial) {
            const auto nodes = static_cast<int>(chance.from(3, 9));
            std::vector<StageCosts> stages(3);
            for (StageCosts& stage : stages) {
                std::generate_n(std::back_inserter(stage.time), nodes, [&] { return chance.from(0, 50); });
                std::generate_n(std::back_inserter(stage.entryTime), nodes, [&] { return chance.from(0, 60); });
                stage.bytes.resize(size_t(nodes));
                stage.allowed.assign(size_t(nodes), true);
            }
            const auto slowest = [&](const std::vector<int>& firstNodes) {
                int64_t worst = 0;
                for (size_t stage = 0; stage < 3; ++stage) {
                    const auto times = stages[stage].time.begin();
                    const int end = stage < 2 ? firstNodes[stage + 1] : nodes;
                    const int64_t stageTime = std::accumulate(times + firstNodes[stage], times + end, int64_t{0});
                    worst = std::max({worst, stages[stage].entryTime[size_t(firstNodes[stage])], stageTime});
                }
                return worst;
            };
            int64_t best = 1000;
            for (int second = 1; second < nodes; ++second) {
                for (int third = second + 1; third < nodes; ++third) {
                    best = std::min(best, slowest({0, second, third}));
                }
            }
            QCOMPARE(slowest(balanceStages(stages, std::vector<int64_t>(size_t(nodes))).value_or(std::vector<int>(3))),
                     best);
        }
    }

    void noMicroBatchHasASingleSampleUnlessAsked() {
        for (int64_t batch = 2; batch < 40; ++batch) {
            for (const ParallelRequest& request :
                 {ParallelRequest{.stages = 2}, ParallelRequest{.stages = 4, .schedule = Schedule::Interleaved},
                  ParallelRequest{.stages = 2, .microBatchSize = std::min<int64_t>(batch, 3)}}) {
                const ParallelSpec spec = specOf(request, 2, batch);
                for (int64_t chunkSamples = 2; chunkSamples <= batch; ++chunkSamples) {
                    const auto [fewest, most] = std::ranges::minmax(spec.microBatchSizes(chunkSamples));
                    QVERIFY(fewest >= 2 && most <= request.microBatchSize.value_or(batch));
                }
            }
        }
        QCOMPARE(
            specOf({.stages = 2, .schedule = Schedule::GPipe, .microBatches = 8}, 2, 12).microBatchSizes(12).size(), 8);
    }

    void fiveHundredAndTwelveRanks() {
        const ExecutionPlan plan = planOf(equalLayers(200), {.stages = 32, .tensorParallelSize = 4}, 512);
        QCOMPARE(plan.spec.replicas.size(), 4);
        QCOMPARE(plan.spec.replicas.back().back(), 511);
        QCOMPARE(plan.placement.holders.back(), (Members{124, 125, 126, 127}));
    }
};

const bool hasExecutionPlanTest = registerTest<ExecutionPlanTest>();

} // namespace paceline

#include "execution_plan_test.moc"
