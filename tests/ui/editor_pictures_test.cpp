#include "core/support/number_text.h"
#include "tests/ui/editor_fixture.h"
#include "ui/editor/form/rate_curve.h"
#include "ui/editor/form/share_bar.h"
#include "ui/editor/layers/layer_diagram.h"
#include "ui/editor/sample_grid.h"
#include "ui/widgets/host_check.h"

namespace paceline {

class EditorPicturesTest : public EditorFixture {
    Q_OBJECT

    /// The last of the `texts` is an action's; those before it are its submenus'.
    void pick(const QString& button, const QStringList& texts) {
        QMenu* menu = the<QPushButton>(button).menu();
        Q_EMIT menu->aboutToShow();
        for (const QString& text : texts) {
            const QList<QAction*> actions = menu->actions();
            const auto found =
                std::ranges::find_if(actions, [&](QAction* one) { return one->text().startsWith(text); });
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
        auto& diagram = the<LayerDiagram>("workload.model.layers");
        QVERIFY(diagram.accessibleDescription().endsWith("Output: 128. Parameters: 200,832"));
        type("workload.model.layers[7].out_features", "64");
        QCOMPARE(the<QLabel>("parameterTotal").text(), "Parameters: 105,866");
        click("undo");

        drag(diagram, diagram.boxOf(6).center(), diagram.boxOf(4).center());
        QVERIFY(yaml().contains("padding: 1}\n      - {type: flatten}  # a vector\n      - {type: relu}\n"));
        QVERIFY(!the("launch").isEnabled());
        press(Qt::Key_Down, Qt::AltModifier);
        click("moveLayerDown");
        QCOMPARE(yaml(), original);

        press(Qt::Key_Down);
        press(Qt::Key_Down);
        pick("addLayer", {"linear"});
        drag(diagram, diagram.dotOf(7), diagram.boxOf(9).center());
        QVERIFY2(yaml().contains("name: linear_9}\n      - {type: add, inputs: [linear_7, linear_9]}\n"),
                 qPrintable(yaml()));
        pick("connectLayer", {"8"});
        type("layerName", "sum");
        QTest::mouseClick(&diagram, Qt::LeftButton, {}, diagram.boxOf(7).center().toPoint());
        type("layerName", "wide");
        QVERIFY2(yaml().contains("inputs: [wide, linear_9, relu_8], name: sum}"), qPrintable(yaml()));
        drag(diagram, diagram.dotOf(6), diagram.boxOf(10).center());
        QVERIFY(the<QLabel>("layerProblem").isVisible() && !the("launch").isEnabled());
        click("undo");
        pick("connectLayer", {"8"});
        press(Qt::Key_End);
        pick("connectLayer", {"Concatenate", "6"});
        QVERIFY(diagram.accessibleDescription().contains("Output: 1578."));
        press(Qt::Key_Delete);
        QVERIFY(!yaml().contains("concat") && the("launch").isEnabled());
    }

    void theDataIsPreviewedAndGivesTheCurveItsLength() {
        const auto summary = [this] { return the<QLabel>("dataSummary").text(); };
        page().reveal("workload.dataset.root");
        QTRY_VERIFY_WITH_TIMEOUT(the("samplePictures").isVisible(), patience);
        QVERIFY(summary().startsWith("Samples: 60,000 for training, 10,000 for validation"));
        QVERIFY(the("samplePictures").accessibleDescription().startsWith("Labels: 9, 0, 0, 3, 0, 2, 7"));
        const auto& curve = the<RateCurve>("rateCurve");
        QCOMPARE(curve.steps(), 4 * 313); // 60,000 samples in batches of 3 x 64.
        type("ddp.lr_scale_ratio", "1");
        QCOMPARE(curve.rateAt(25), 0.15 / 2);
        QVERIFY(the<QLabel>("ddp.lr_scale_ratio.help").text().contains("Effective rate: 0.15"));

        writeFile(QDir::homePath() + "/table.csv", "size,<b>kind</b>,age\n1.5,cat,3\n2,dog,4\n3,cat,5\n4,dog,6\n");
        writeFile(QDir::homePath() + "/tale.txt", QString("Süße <b>Ruhe</b>\n").repeated(40).toUtf8());
        const auto use = [this](const QString& dataset) {
            setYaml("workload:\n  model: {layers: [{type: linear, out_features: 2}]}\n  dataset: " + dataset);
            page().reveal("workload.dataset.root");
        };
        use("{format: csv, root: table.csv, label: 1, validation_fraction: 0.25}");
        auto& rows = the<QTableWidget>("sampleRows");
        QTRY_VERIFY_WITH_TIMEOUT(rows.isVisible(), patience);
        QCOMPARE(rows.item(0, 0)->text() + rows.item(0, 1)->text() + rows.horizontalHeaderItem(2)->text(), "cat1.5age");
        QVERIFY(summary().startsWith("Samples: 3 for training, 1 for validation"));
        writeFile(QDir::homePath() + "/mixed.csv", "id,sex,age,label\n1,f,20,a\n2,m,,b\n3,f,30,b\n4,m,70,a\n");
        use("{format: csv, root: mixed.csv}");
        QTRY_VERIFY_WITH_TIMEOUT(the<QLabel>("dataNotes").text().startsWith("Dropped as row counters: id.\nOne-hot"),
                                 patience);
        QCOMPARE(rows.horizontalHeaderItem(2)->text() + rows.item(1, 2)->text() + rows.item(1, 3)->text(), "sex=m130");
        use("{format: npy, root: nowhere}");
        QTRY_VERIFY_WITH_TIMEOUT(bannerText("dataNotice").contains("nowhere"), patience);
        use("{format: idx, root: /usr/share/datasets/fashion-mnist}"); // Outdated before it has been read.
        use("{format: text, root: tale.txt, sequence_length: 16}");
        QTRY_VERIFY_WITH_TIMEOUT(the("textPreview").isVisible(), patience);
        QVERIFY(the<QPlainTextEdit>("textPreview").toPlainText().startsWith("Süße <b>Ruhe</b>\nSüße"));
        QVERIFY(!the("samplePictures").isVisible() && !rows.isVisible());
    }

    void picturesHaveTheirChannelsFirstOrLast() {
        for (const bool last : {false, true}) {
            DataSample glimpse;
            glimpse.shape = last ? Shape{5, 6, 3} : Shape{3, 5, 6};
            glimpse.inputs = {std::vector<float>(90, -1)};
            glimpse.inputs[0][0] = std::nanf("");
            glimpse.inputs[0][last ? (2 * 6 + 4) * 3 + 1 : 30 + 2 * 6 + 4] = 3;
            const QImage picture = SampleGrid::picturesOf(glimpse).value(0);
            QCOMPARE(picture.size(), QSize(6, 5));
            QCOMPARE(picture.pixel(4, 2), qRgb(0, 255, 0));
        }
    }

    void policiesAreCardsAndSharesAreDragged() {
        const QString original = yaml();
        choose("ddp.policy", "sync");
        QVERIFY(yaml().contains("policy: sync  # each rank") && !the("ddp.anchor").isVisible());
        choose("shareSplit", "measured");
        QCOMPARE(setting("ddp.progressive"), true);
        auto& bar = the<ShareBar>("shareBar");
        QTRY_VERIFY(bar.width() > 200);
        drag(bar, {bar.edgeOf(0), 10}, {bar.width() / 2.0, 10});
        QVERIFY2(yaml().contains("partition_ratios: [50, 17, 33]") && !yaml().contains("progressive"),
                 qPrintable(yaml()));
        drag(bar, {bar.edgeOf(1), 10}, {-50, 10});
        press(Qt::Key_Up);
        press(Qt::Key_Left);
        QCOMPARE(setting("ddp.partition_ratios"), (QJsonArray{49, 2, 49}));
        choose("ddp.policy", "cadence");
        choose("shareSplit", "measured");
        QCOMPARE(yaml(), original);
    }

    void aCheckFillsThePrediction() {
        ConfigurePage alone(theme_); // The window would launch what is requested.
        alone.open(file_);
        alone.document().setTyped(splitKey("cluster.hosts[0].devices"), "cpu");
        alone.document().setTyped(layersPath(), "[flatten, {type: linear, out_features: 10}]");
        alone.show();
        const auto button = [&](const char* name) { return alone.findChild<QPushButton*>(name); };
        const auto text = [&](const char* name) { return alone.findChild<QLabel*>(name)->text(); };
        QStringList asked;
        connect(&alone, &ConfigurePage::queueRequested, [&](const RunConfig& config) { asked << config.path; });
        connect(&alone, &ConfigurePage::comparePoliciesRequested, [&] { asked << "compare"; });
        alone.findChild<QAction*>("queue")->trigger();
        QVERIFY(!button("launch")->isEnabled() && !button("comparePolicies")->isEnabled());
        alone.launchEnded();
        button("comparePolicies")->click();
        QCOMPARE(asked, (QStringList{file_, "compare"}));
        QVERIFY(!button("checkHosts")->isEnabled());
        alone.launchEnded();

        HostCheck check(&alone);
        Preflight result;
        connect(&alone, &ConfigurePage::checkRequested, &check, [&] {
            alone.setChecking(true);
            check.start(alone.config(), false);
        });
        connect(&check, &HostCheck::finished, &alone,
                [&](const Preflight& found) { alone.setPreflight(result = found); });
        button("checkForPrediction")->click();
        QVERIFY(!button("checkHosts")->isEnabled());
        alone.document().setTyped({"training", "batch_size"}, "8"); // While it runs.
        QTRY_VERIFY_WITH_TIMEOUT(!check.isRunning(), patience);
        QCOMPARE(result.forecasts.size(), 1);
        QVERIFY(alone.findChild<QWidget*>("predictionBars")
                    ->accessibleDescription()
                    .contains("alone: " + countText(result.forecasts[0].samplesPerSecond)));
        QCOMPARE(text("predictionAge"), "measured just now");
        QCOMPARE(text("predictionNote"), "The settings have changed since.");
        button("undo")->click();
        QVERIFY(!text("predictionNote").contains("changed") && button("checkHosts")->isEnabled());

        // A second rank, three times as fast.
        QJsonObject rank = result.figures["ranks"].toArray().first().toObject();
        rank["rank"] = 1;
        rank["samples_per_second"] = 3 * rank["samples_per_second"].toDouble();
        result.figures["ranks"] = result.figures["ranks"].toArray() << rank;
        alone.document().setTyped(splitKey("cluster.hosts[0].devices"), "cpu, cpu");
        QVERIFY(text("shareNote").startsWith("Not measured"));
        alone.setPreflight(result);
        QCOMPARE(alone.findChild<ShareBar*>()->parts(), (std::vector<int64_t>{25, 75}));
    }
};

const bool hasEditorPicturesTest = registerTest<EditorPicturesTest>();

} // namespace paceline

#include "editor_pictures_test.moc"
