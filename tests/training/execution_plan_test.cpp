#include "core/training/parallel/plan_forecast.h"
#include "core/training/parallel/plan_walk.h"
#include "core/training/parallel/stage_balance.h"
#include "tests/support/registry.h"

#include <set>

namespace paceline {

class ExecutionPlanTest : public QObject {
    Q_OBJECT

    static LayerSpec linear(double size) { return {"linear", {}, {}, 1, {{"out_features", size}}}; }

    static ModelOutline equalLayers(int64_t count) {
        LayerSpec layer = linear(12);
        layer.repeat = count;
        return outlineOf(inferGraph({layer}, {12}));
    }

    static DeviceProfile evenDevice(const ModelOutline& model, double forward) {
        return {std::vector(model.nodes.size(), forward), std::vector(model.nodes.size(), 2 * forward)};
    }

    static ParallelSpec specOf(const ParallelRequest& request, int ranks, int64_t batch = 64) {
        ParallelSpec spec = arrangeRanks(request, ranks);
        cutBatch(spec, request, batch, 1, {});
        return spec;
    }

    static ExecutionPlan planOf(const ModelOutline& model, const ParallelRequest& request, int ranks) {
        const ParallelSpec spec = specOf(request, ranks);
        return makePlan(model, spec, ReplicaProfile(size_t(spec.ranksPerReplica()), assumedProfile(model, 1)));
    }

    static ModelOutline randomModel(Chance& chance) {
        std::vector<LayerSpec> layers = {chance.from(0, 1) == 0 ? LayerSpec{"relu"} : linear(12), linear(12)};
        for (int64_t left = chance.from(2, 14); left > 0; --left) {
            layers.push_back(chance.oneOf(std::vector<LayerSpec>{
                linear(12),
                {"gelu"},
                {"layer_norm"},
                {"add"},
                {"transformer_block",
                 {},
                 {},
                 1,
                 {{"nhead", 6.0}, {"dim_feedforward", 24.0}, {"norm_first", chance.from(0, 1) == 1}}}}));
        }
        for (int64_t index = 0; index < std::ssize(layers); ++index) {
            LayerSpec& layer = layers[size_t(index)];
            layer.name = numbered("n", index);
            if (layer.type == "add") {
                layer.inputs = {numbered("n", index - 1), numbered("n", chance.from(0, index - 1))};
            }
        }
        return outlineOf(inferGraph(layers, {5, 12}));
    }

    static std::string numbered(std::string stem, int64_t number) { return stem.append(std::to_string(number)); }

    /// Either stages in rank order with a few layers set apart, or a device for any layer.
    static std::pair<ParallelRequest, int> randomRequest(Chance& chance, int nodes) {
        const auto number = [&](int least, int most) { return static_cast<int>(chance.from(least, most)); };
        ParallelRequest request;
        request.splitDim = static_cast<SplitDim>(number(0, 2));
        request.schedule = static_cast<Schedule>(number(0, 1));
        request.microBatches = number(1, 6);
        if (number(0, 2) == 0) {
            for (int node = 0; node < nodes; node += number(1, 2)) {
                const int first = number(0, 3);
                request.rules.push_back(
                    {std::to_string(node),
                     {},
                     number(0, 2) > 0 ? std::vector{first} : std::vector{first, (first + number(1, 3)) % 4}});
            }
            return {request, 12};
        }
        const int lanes = number(1, 4);
        const int turns = lanes > 1 ? number(1, 3) : 1;
        request.stages = lanes * turns;
        request.tensorRanks = number(1, 3);
        if (turns > 1) {
            request.schedule = Schedule::Interleaved;
            request.microBatches = lanes * number(1, 3);
        }
        const int modelGroup = lanes * request.tensorRanks.value_or(1);
        if (number(0, 1) == 1) {
            request.rules.push_back({std::to_string(number(0, nodes - 1)), {}, {number(0, modelGroup - 1)}});
        }
        return {request, modelGroup * (turns > 1 ? 1 : number(1, 2))};
    }

    /// Follows the tensors: nothing is read before it is whole, and every piece runs once each way.
    struct Flow : PlanVisitor {
        explicit Flow(const ExecutionPlan& own) : plan(own) {}

        void alone(int member, const Op& op) override {
            for (const int value : plan.reads(op)) {
                const bool needed = !op.backward || plan.value(value).hasGradient;
                sound = sound && (!needed || written.contains({member, op.micro, value, op.backward}));
                read.insert({member, op.micro, value, op.backward});
            }
            for (const int value : plan.writes(op)) {
                sound = sound && !read.contains({member, op.micro, value, op.backward});
                written.insert({member, op.micro, value, op.backward});
            }
            if (op.kind == OpKind::Compute) {
                sound = sound && (!op.backward || computed.contains({member, op.micro, op.unit, false})) &&
                        computed.insert({member, op.micro, op.unit, op.backward}).second;
            }
        }
        void transfer(int sender, const Op& send, const Op& receive) override {
            alone(sender, send);
            alone(send.peer, receive);
        }
        void collective(const Op& op) override {
            std::ranges::for_each(plan.group(op.peer), [&](int member) { alone(member, op); });
        }

        const ExecutionPlan& plan;
        std::set<std::tuple<int, int, int, bool>> written, read, computed;
        bool sound = true;
    };

    static bool isRefused(const ExecutionPlan& plan, const char* code) {
        try {
            provePlan(plan);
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
        const ReplicaProfile modelGroup(size_t(ranks), evenDevice(model, 0.5));
        for (const Schedule schedule : {Schedule::GPipe, Schedule::OneForwardOneBackward, Schedule::Interleaved}) {
            const int turns = schedule == Schedule::Interleaved ? 2 : 1;
            const ParallelSpec spec = specOf({turns * ranks, schedule, microBatches}, ranks);
            const PlanForecast forecast(makePlan(model, spec, modelGroup), modelGroup);
            QCOMPARE(forecast.stepSeconds, turns == 2 ? interleaved : plain);
            QCOMPARE(forecast.idleShare, (ranks - 1.0) / (turns * microBatches + ranks - 1));
            for (int rank = 0; rank < ranks && turns == 1; ++rank) {
                const auto each = static_cast<double>(2 * model.nodes[0].keptBytes * spec.microSamples);
                QCOMPARE(forecast.members[size_t(rank)].activationBytes,
                         each * (schedule == Schedule::GPipe ? microBatches : ranks - rank));
            }
        }
    }

    void randomLayoutsOfRandomGraphsAreSound() {
        Chance chance;
        int made = 0;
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
            ++made;
            const Placement& placement = plan.placement;
            QVERIFY(std::ranges::is_sorted(placement.stageOf));
            QCOMPARE(std::set(placement.stageOf.begin(), placement.stageOf.end()).size(), placement.stages.size());
            for (const LayerRule& rule : plan.spec.rules) {
                QCOMPARE(placement.holders[std::stoul(rule.layer)], rule.devices);
            }
            Flow flow(plan);
            walkPlan(plan, flow);
            QVERIFY(flow.sound);
            for (int unit = 0; unit < std::ssize(plan.units); ++unit) {
                const Unit& own = plan.units[size_t(unit)];
                const bool trains = std::ranges::any_of(own.pieces, [&](const LayerOp& piece) {
                    return piece.part != Part::Input && model.nodes[size_t(piece.node)].trainedValues() > 0;
                });
                for (const int member : trains ? plan.group(own.group) : Members()) {
                    QVERIFY(flow.computed.contains({member, plan.spec.microBatches - 1, unit, true}));
                }
            }
            // What an evaluation and a ragged batch leave of the lists is sound too.
            const int64_t kept = chance.from(1, plan.spec.microBatches);
            const bool forwardOnly = chance.from(0, 1) == 1;
            for (std::vector<Op>& ops : plan.ops) {
                std::erase_if(ops, [&](const Op& op) { return op.micro >= kept || (forwardOnly && op.backward); });
            }
            provePlan(plan);
        }
        QVERIFY2(made > 900, qPrintable(QString::number(made)));
    }

    void theProofFindsAHangAndASwap() {
        const ExecutionPlan sound = planOf(equalLayers(2), {2, Schedule::GPipe, 2}, 2);
        ExecutionPlan plan = sound;
        const auto isSend = [](const Op& op) { return op.kind == OpKind::Send; };
        std::vector<Op>& first = plan.ops[0];
        std::iter_swap(std::ranges::find_if(first, isSend), std::find_if(first.rbegin(), first.rend(), isSend));
        QVERIFY(isRefused(plan, "mixed_up"));
        plan = sound;
        // Both ranks would receive first. With buffers or tags this might pass.
        std::ranges::stable_partition(plan.ops[0], [](const Op& op) { return op.kind == OpKind::Receive; });
        QVERIFY(isRefused(plan, "deadlock"));
        plan = planOf(equalLayers(2), {.tensorRanks = 2}, 2);
        std::erase_if(plan.ops[1], [](const Op& op) { return op.kind == OpKind::AllReduce; });
        QVERIFY(isRefused(plan, "deadlock"));
    }

    void aBlockCostsTwoSumsEachWayAndAPairOne() {
        const LayerSpec block{"transformer_block", {}, {}, 1, {{"nhead", 2.0}, {"dim_feedforward", 16.0}}};
        const auto sums = [](const std::vector<LayerSpec>& layers, bool backward) {
            const ExecutionPlan plan = planOf(outlineOf(inferGraph(layers, {3, 8})), {.tensorRanks = 2}, 2);
            return std::ranges::count_if(
                plan.ops[0], [&](const Op& op) { return op.kind >= OpKind::Send && op.backward == backward; });
        };
        for (const bool backward : {false, true}) {
            QCOMPARE(sums({{"layer_norm"}, block}, backward), 2);
            QCOMPARE(sums({{"layer_norm"}, linear(32), {"relu"}, linear(8)}, backward), 1);
        }
    }

    void aSkipGoesStraightToItsReader() {
        std::vector<LayerSpec> layers(3, linear(8));
        layers[0].name = "first";
        layers[2].name = "third";
        layers.push_back({"add", {}, {"first", "third"}});
        const ExecutionPlan plan = planOf(outlineOf(inferGraph(layers, {8})), {3, Schedule::GPipe, 1}, 3);
        std::multiset<int> receivers;
        std::ranges::for_each(plan.ops[0],
                              [&](const Op& op) { receivers.insert(op.kind == OpKind::Send ? op.peer : -1); });
        QCOMPARE(receivers.count(1), 1);
        QCOMPARE(receivers.count(2), 1);
        QCOMPARE(plan.levels().size(), 4);
    }

    void stagesFollowSpeedAndThenMemory() {
        const ModelOutline model = equalLayers(8);
        const ParallelSpec spec = specOf({2}, 2);
        ReplicaProfile modelGroup = {evenDevice(model, 1), evenDevice(model, 3)};
        const auto onFirst = [&] { return std::ranges::count(makePlan(model, spec, modelGroup).placement.stageOf, 0); };
        const auto warnings = [&] {
            const ExecutionPlan plan = makePlan(model, spec, modelGroup);
            return PlanForecast(plan, modelGroup).warnings(plan).size();
        };
        QCOMPARE(onFirst(), 6);
        const double layer = PlanForecast(makePlan(model, spec, modelGroup), modelGroup).members[0].bytes() / 6;
        modelGroup[0].memoryBytes = 3.5 * layer;
        QCOMPARE(onFirst(), 3);
        QCOMPARE(warnings(), 0);
        modelGroup[1].memoryBytes = layer;
        QCOMPARE(onFirst(), 6); // Nothing fits, and this overfills least.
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
            const auto slowest = [&](const std::vector<int>& firsts) {
                int64_t worst = 0;
                for (size_t stage = 0; stage < 3; ++stage) {
                    const auto begin = stages[stage].time.begin();
                    worst = std::max({worst, stages[stage].entryTime[size_t(firsts[stage])],
                                      std::accumulate(begin + firsts[stage],
                                                      begin + (stage < 2 ? firsts[stage + 1] : nodes), int64_t{0})});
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

    void noSampleIsLeftByItselfUnlessAsked() {
        for (int64_t batch = 2; batch < 40; ++batch) {
            for (const ParallelRequest& request :
                 {ParallelRequest{2}, ParallelRequest{4, Schedule::Interleaved},
                  ParallelRequest{.stages = 2, .microBatchSize = std::min<int64_t>(batch, 3)}}) {
                const ParallelSpec spec = specOf(request, 2, batch);
                for (int64_t piece = 2; piece <= batch; ++piece) {
                    const auto [fewest, most] = std::ranges::minmax(spec.microBatchesOf(piece));
                    QVERIFY(fewest >= 2 && most <= request.microBatchSize.value_or(batch));
                }
            }
        }
        QCOMPARE(specOf({2, Schedule::GPipe, 8}, 2, 12).microBatchesOf(12).size(), 8);
    }

    void fiveHundredAndTwelveRanks() {
        const ExecutionPlan plan = planOf(equalLayers(200), {.stages = 32, .tensorRanks = 4}, 512);
        QCOMPARE(plan.spec.replicas.size(), 4);
        QCOMPARE(plan.spec.replicas.back().back(), 511);
        QCOMPARE(plan.placement.holders.back(), (Members{124, 125, 126, 127}));
    }
};

const bool hasExecutionPlanTest = registerTest<ExecutionPlanTest>();

} // namespace paceline

#include "execution_plan_test.moc"
