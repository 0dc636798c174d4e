// Tests the graphical parts of the Configure page: the layer diagram, the data preview, the learning-rate curve, the
// share bar and the prediction.

#include "core/support/number_text.h"
#include "tests/ui/editor_fixture.h"
#include "ui/editor/form/learning_rate_curve.h"
#include "ui/editor/form/share_bar.h"
#include "ui/editor/layers/layer_diagram.h"
#include "ui/editor/sample_grid.h"
#include "ui/widgets/host_check.h"

namespace paceline {

class EditorPicturesTest : public EditorFixture {
    Q_OBJECT

    /// Triggers an entry of a button's menu. `texts` has the beginnings of the submenus' titles, and then of the entry.
    void pick(const QString& button, const QStringList& texts) {
        QMenu* menu = child<QPushButton>(button).menu();
        Q_EMIT menu->aboutToShow();
        for (const QString& text : texts) {
            const QList<QAction*> actions = menu->actions();
            const auto found =
                std::ranges::find_if(actions, [&](const QAction* action) { return action->text().startsWith(text); });
            QVERIFY2(found != actions.end(), qPrintable(text));
            menu = (*found)->menu();
            if (menu == nullptr) {
                (*found)->trigger();
                return;
            }
        }
    }

private Q_SLOTS:
    void layersAreAddedMovedConnectedAndRemoved() {
        const QString original = yaml().replace("{type: flatten}", "{type: flatten}  # a vector");
        setYaml(original);
        page().reveal("workload.model.layers[7]");
        auto& diagram = child<LayerDiagram>("workload.model.layers");
        QVERIFY(diagram.accessibleDescription().endsWith("Output: 128. Parameters: 200,832"));
        type("workload.model.layers[7].out_features", "64");
        QCOMPARE(child<QLabel>("parameterTotal").text(), "Parameters: 105,866");
        click("undo");

        drag(diagram, diagram.boxRect(6).center(), diagram.boxRect(4).center());
        QVERIFY(yaml().contains("padding: 1}\n      - {type: flatten}  # a vector\n      - {type: relu}\n"));
        QVERIFY(!child("launch").isEnabled());
        press(Qt::Key_Down, Qt::AltModifier);
        click("moveLayerDown");
        QCOMPARE(yaml(), original);

        press(Qt::Key_Down);
        press(Qt::Key_Down);
        pick("addLayer", {"linear"});
        drag(diagram, diagram.dotCentre(7), diagram.boxRect(9).center());
        QVERIFY2(yaml().contains("name: linear_9}\n      - {type: add, inputs: [linear_7, linear_9]}\n"),
                 qPrintable(yaml()));
        pick("connectLayer", {"8"});
        type("layerName", "sum");
        QTest::mouseClick(&diagram, Qt::LeftButton, {}, diagram.boxRect(7).center().toPoint());
        type("layerName", "wide");
        QVERIFY2(yaml().contains("inputs: [wide, linear_9, relu_8], name: sum}"), qPrintable(yaml()));
        drag(diagram, diagram.dotCentre(6), diagram.boxRect(10).center());
        QVERIFY(child<QLabel>("layerProblem").isVisible() && !child("launch").isEnabled());
        click("undo");
        pick("connectLayer", {"8"});
        press(Qt::Key_End);
        pick("connectLayer", {"Concatenate", "6"});
        QVERIFY(diagram.accessibleDescription().contains("Output: 1578."));
        press(Qt::Key_Delete);
        QVERIFY(!yaml().contains("concat") && child("launch").isEnabled());
    }

    void theDataIsPreviewedAndGivesTheCurveItsLength() {
        const auto summary = [this] { return child<QLabel>("dataSummary").text(); };
        page().reveal("workload.dataset.root");
        QTRY_VERIFY_WITH_TIMEOUT(child("samplePictures").isVisible(), timeoutMs);
        QVERIFY(summary().startsWith("Samples: 60,000 for training, 10,000 for validation"));
        QVERIFY(child("samplePictures").accessibleDescription().startsWith("Labels: 9, 0, 0, 3, 0, 2, 7"));
        const auto& curve = child<LearningRateCurve>("rateCurve");
        QCOMPARE(curve.steps(), 4 * 313); // 60,000 samples in batches of 3 x 64.
        type("ddp.lr_scale_ratio", "1");
        QCOMPARE(curve.learningRateAt(25), 0.15 / 2);
        QVERIFY(child<QLabel>("ddp.lr_scale_ratio.help").text().contains("Effective learning rate: 0.15"));

        writeFile(QDir::homePath() + "/table.csv", "size,<b>kind</b>,age\n1.5,cat,3\n2,dog,4\n3,cat,5\n4,dog,6\n");
        writeFile(QDir::homePath() + "/tale.txt", QString("Süße <b>Ruhe</b>\n").repeated(40).toUtf8());
        const auto use = [this](const QString& dataset) {
            setYaml("workload:\n  model: {layers: [{type: linear, out_features: 2}]}\n  dataset: " + dataset);
            page().reveal("workload.dataset.root");
        };
        use("{format: csv, root: table.csv, label: 1, validation_fraction: 0.25}");
        auto& rows = child<QTableWidget>("sampleRows");
        QTRY_VERIFY_WITH_TIMEOUT(rows.isVisible(), timeoutMs);
        QCOMPARE(rows.item(0, 0)->text() + rows.item(0, 1)->text() + rows.horizontalHeaderItem(2)->text(), "cat1.5age");
        QVERIFY(summary().startsWith("Samples: 3 for training, 1 for validation"));
        writeFile(QDir::homePath() + "/mixed.csv", "id,sex,age,label\n1,f,20,a\n2,m,,b\n3,f,30,b\n4,m,70,a\n");
        use("{format: csv, root: mixed.csv}");
        QTRY_VERIFY_WITH_TIMEOUT(child<QLabel>("dataNotes").text().startsWith("Dropped as row counters: id.\nOne-hot"),
                                 timeoutMs);
        QCOMPARE(rows.horizontalHeaderItem(2)->text() + rows.item(1, 2)->text() + rows.item(1, 3)->text(), "sex=m130");
        use("{format: npy, root: nowhere}");
        QTRY_VERIFY_WITH_TIMEOUT(bannerText("dataNotice").contains("nowhere"), timeoutMs);
        use("{format: idx, root: /usr/share/datasets/fashion-mnist}"); // It is replaced before it is read.
        use("{format: text, root: tale.txt, sequence_length: 16}");
        QTRY_VERIFY_WITH_TIMEOUT(child("textPreview").isVisible(), timeoutMs);
        QVERIFY(child<QPlainTextEdit>("textPreview").toPlainText().startsWith("Süße <b>Ruhe</b>\nSüße"));
        QVERIFY(!child("samplePictures").isVisible() && !rows.isVisible());
    }

    void picturesHaveTheirChannelsFirstOrLast() {
        for (const bool channelsLast : {false, true}) {
            DataSample sample;
            sample.shape = channelsLast ? Shape{5, 6, 3} : Shape{3, 5, 6};
            sample.inputs = {std::vector<float>(90, -1)};
            sample.inputs[0][0] = std::nanf("");
            sample.inputs[0][channelsLast ? (2 * 6 + 4) * 3 + 1 : 30 + 2 * 6 + 4] = 3;
            const QImage picture = SampleGrid::makePictures(sample).value(0);
            QCOMPARE(picture.size(), QSize(6, 5));
            QCOMPARE(picture.pixel(4, 2), qRgb(0, 255, 0));
        }
    }

    void policiesAreCardsAndSharesAreDragged() {
        const QString original = yaml();
        choose("ddp.policy", "sync");
        QVERIFY(yaml().contains("policy: sync  # each rank") && !child("ddp.anchor").isVisible());
        choose("shareSplit", "measured");
        QCOMPARE(setting("ddp.progressive"), true);
        auto& bar = child<ShareBar>("shareBar");
        QTRY_VERIFY(bar.width() > 200);
        drag(bar, {bar.rightEdgeX(0), 10}, {bar.width() / 2.0, 10});
        QVERIFY2(yaml().contains("partition_ratios: [50, 17, 33]") && !yaml().contains("progressive"),
                 qPrintable(yaml()));
        drag(bar, {bar.rightEdgeX(1), 10}, {-50, 10});
        press(Qt::Key_Up);
        press(Qt::Key_Left);
        QCOMPARE(setting("ddp.partition_ratios"), (QJsonArray{49, 2, 49}));
        choose("ddp.policy", "cadence");
        choose("shareSplit", "measured");
        QCOMPARE(yaml(), original);
    }

    void aCheckFillsThePrediction() {
        ConfigurePage lonePage(theme_); // It has no window, which would launch what is requested.
        lonePage.open(file_);
        lonePage.document().setUserValue(splitKey("cluster.hosts[0].devices"), "cpu");
        lonePage.document().setUserValue(layersPath(), "[flatten, {type: linear, out_features: 10}]");
        lonePage.show();
        const auto button = [&](const char* name) { return lonePage.findChild<QPushButton*>(name); };
        const auto text = [&](const char* name) { return lonePage.findChild<QLabel*>(name)->text(); };
        QStringList asked;
        connect(&lonePage, &ConfigurePage::queueRequested, [&](const RunConfig& config) { asked << config.path; });
        connect(&lonePage, &ConfigurePage::comparePoliciesRequested, [&] { asked << "compare"; });
        lonePage.findChild<QAction*>("queue")->trigger();
        QVERIFY(!button("launch")->isEnabled() && !button("comparePolicies")->isEnabled());
        lonePage.launchEnded();
        button("comparePolicies")->click();
        QCOMPARE(asked, (QStringList{file_, "compare"}));
        QVERIFY(!button("checkHosts")->isEnabled());
        lonePage.launchEnded();

        HostCheck check(&lonePage);
        Preflight result;
        connect(&lonePage, &ConfigurePage::checkRequested, &check, [&] {
            lonePage.setChecking(true);
            check.start(lonePage.config(), false);
        });
        connect(&check, &HostCheck::finished, &lonePage, [&](const Preflight& found) {
            result = found;
            lonePage.setPreflight(result);
        });
        button("checkForPrediction")->click();
        QVERIFY(!button("checkHosts")->isEnabled());
        lonePage.document().setUserValue({"training", "batch_size"}, "8"); // The check is still running.
        QTRY_VERIFY_WITH_TIMEOUT(!check.isRunning(), timeoutMs);
        QCOMPARE(result.forecasts.size(), 1);
        QVERIFY(lonePage.findChild<QWidget*>("predictionBars")
                    ->accessibleDescription()
                    .contains("alone: " + countText(result.forecasts[0].samplesPerSecond)));
        QCOMPARE(text("predictionAge"), "measured just now");
        QCOMPARE(text("predictionNote"), "The settings have changed since.");
        button("undo")->click();
        QVERIFY(!text("predictionNote").contains("changed") && button("checkHosts")->isEnabled());

        // The result gets a second rank, which is three times as fast.
        CheckedRank fastRank = result.ranks.at(0);
        fastRank.rank = 1;
        fastRank.samplesPerSecond = 3 * fastRank.samplesPerSecond.value_or(0);
        result.ranks.push_back(fastRank);
        lonePage.document().setUserValue(splitKey("cluster.hosts[0].devices"), "cpu, cpu");
        QVERIFY(text("shareNote").startsWith("Not measured"));
        lonePage.setPreflight(result);
        QCOMPARE(lonePage.findChild<ShareBar*>()->shares(), (std::vector<int64_t>{25, 75}));
    }
};

const bool hasEditorPicturesTest = registerTest<EditorPicturesTest>();

} // namespace paceline

#include "editor_pictures_test.moc"
