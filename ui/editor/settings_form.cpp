#include "ui/editor/settings_form.h"

#include "ui/editor/data_preview.h"
#include "ui/editor/form/collapsible_section.h"
#include "ui/editor/form/field_row.h"
#include "ui/editor/form/host_list.h"
#include "ui/editor/form/learning_rate_curve.h"
#include "ui/editor/form/policy_cards.h"
#include "ui/editor/form/share_editor.h"
#include "ui/editor/form/workload_kind.h"
#include "ui/editor/form/workload_kind_row.h"
#include "ui/editor/layers/layer_editor.h"
#include "ui/editor/plan_panel.h"
#include "ui/editor/records_panel.h"
#include "ui/widgets/parts.h"

#include <QApplication>
#include <QPainter>
#include <QScrollArea>
#include <QTabBar>

namespace paceline {
namespace {

QIcon errorDotIcon(const QColor& colour) {
    QPixmap dot(32, 32);
    dot.fill(Qt::transparent);
    QPainter painter(&dot);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour);
    painter.drawEllipse(dot.rect());
    return dot;
}

} // namespace

SettingsForm::SettingsForm(RunDocument& document, const Theme& theme, QTabBar* tabs, QPushButton* compareButton)
    : document_(document), theme_(theme), tabs_(tabs), compareButton_(compareButton) {
    FieldSection previousSection;
    for (const Field& field : fieldTable()) {
        if (field.key.contains("[]")) { // HostList makes the rows for each host's settings.
            continue;
        }
        if (qstrcmp(field.section.tab, previousSection.tab) != 0) {
            addPage(field);
        }
        if (qstrcmp(field.section.heading, previousSection.heading) != 0) {
            addSection(field);
        }
        previousSection = field.section;
        addField(field);
    }
    tabs->setIconSize({8, 8});
    connect(tabs, &QTabBar::currentChanged, this, [this](int tab) {
        updateTabOrder(tab); // This comes first, since showing a page moves the focus to the start of its tab order.
        setCurrentIndex(tab);
    });
    connect(&document, &RunDocument::checked, this, &SettingsForm::refresh);
    connect(&theme, &Theme::changed, this, &SettingsForm::markTabsWithErrors);
}

void SettingsForm::addPage(const Field& firstField) {
    auto* content = new QWidget;
    content->setProperty("role", "clear");
    const Page page{.rows = new QVBoxLayout, .advanced = new CollapsibleSection(theme_)};
    pages_.push_back(page);
    page.rows->setSpacing(8);
    auto* layout = new QVBoxLayout(content);
    layout->setContentsMargins(8, 0, 8, 8);
    layout->setSpacing(16);
    layout->addLayout(page.rows);
    layout->addWidget(page.advanced);
    layout->addStretch(1);

    auto* scrollArea = new QScrollArea;
    scrollArea->setWidgetResizable(true);
    scrollArea->setFocusPolicy(Qt::NoFocus);
    scrollArea->viewport()->setProperty("role", "clear");
    scrollArea->setWidget(content);
    addWidget(scrollArea);
    tabs_->addTab(fieldText(firstField.section.tab));
    if (firstField.key.startsWith("model_parallel.")) {
        addPlanPanel();
    }
}

void SettingsForm::addPlanPanel() {
    auto* panel = new PlanPanel(document_, theme_);
    sections_.push_back({.tab = count() - 1, .heading = panel}); // The panel is a whole section, heading included.
    addPart(panel, [panel] { return panel->refresh(); });
}

void SettingsForm::addSection(const Field& firstField) {
    const QString title = fieldText(firstField.section.heading);
    auto* heading = new QWidget;
    QLabel* label = makeLabel(title, "heading");
    if (firstField.key == workloadSelectorKey(WorkloadKind::Python)) {
        // All that a fine-tune has in this section is its further packages.
        connect(&document_, &RunDocument::checked, label, [this, label, title] {
            label->setText(traitsOf(workloadKindInText(document_.config())).hasPretrainedModel ? tr("Python") : title);
        });
    }
    QHBoxLayout* row = makeRow({label});
    row->setContentsMargins(0, 12, 0, 0);
    if (firstField.key == "ddp.policy") {
        row->addWidget(compareButton_);
    }
    heading->setLayout(row);
    sections_.push_back(
        {.tab = count() - 1, .title = title, .isAdvanced = firstField.section.advanced, .heading = heading});
    appendToSection(heading);
}

void SettingsForm::appendToSection(QWidget* widget) {
    const Page& page = pages_.back();
    QVBoxLayout* rows = sections_.back().isAdvanced ? page.advanced->rows() : page.rows;
    rows->addWidget(widget);
}

void SettingsForm::addPart(QWidget* part, PartRefresher refresher) {
    appendToSection(part);
    sections_.back().refreshers.push_back(std::move(refresher));
}

void SettingsForm::addPartShownWith(const Field& field, QWidget* part, const std::function<void()>& refreshPart) {
    addPart(part, [this, &field, part, refreshPart] {
        const RunConfig& config = document_.config();
        const bool isControlOfField = part->findChild<QWidget*>(field.key) != nullptr;
        const bool isSetInFile = config.root.find(splitKey(field.key)) != nullptr;
        const bool isShown = isOffered(field, config) || (isControlOfField && isSetInFile);
        part->setVisible(isShown);
        if (isShown) {
            refreshPart();
        }
        return isShown;
    });
}

void SettingsForm::addField(const Field& field) {
    if (field.key == "ddp.partition_ratios") { // The bar comes first, and the numbers follow in an ordinary row.
        shareEditor_ = new ShareEditor(document_, theme_);
        addPartShownWith(field, shareEditor_, [this] { shareEditor_->refresh(); });
    }
    addControl(field);
    addPartThatFollows(field);
}

void SettingsForm::addControl(const Field& field) {
    if (field.type == FieldType::Layers) {
        layerEditor_ = new LayerEditor(document_, theme_);
        addPartShownWith(field, layerEditor_, [this] { layerEditor_->refresh(dataPreview_->sampleShape()); });
    } else if (field.type == FieldType::Hosts) {
        auto* hosts = new HostList(document_, theme_);
        addPartShownWith(field, hosts, [hosts] { hosts->refresh(); });
    } else if (field.key == "ddp.policy") {
        auto* cards = new PolicyCards(document_, theme_);
        addPartShownWith(field, cards, [cards] { cards->refresh(); });
    } else {
        auto* row = new FieldRow({field, splitKey(field.key), document_, theme_});
        addPart(row, [row] { return row->refresh(); });
    }
}

void SettingsForm::addPartThatFollows(const Field& field) {
    // This relies on the order of the field table: the layers come before the data, and the data before the schedule.
    if (field.key == "name") {
        auto* kindRow = new WorkloadKindRow(document_);
        addPartShownWith(field, kindRow, [kindRow] { kindRow->refresh(); });
    } else if (field.key == "workload.dataset.normalize") {
        dataPreview_ = new DataPreview(document_, theme_);
        addPart(dataPreview_, [this] { return dataPreview_->refresh(); });
        connect(dataPreview_, &DataPreview::changed, layerEditor_,
                [this] { layerEditor_->refresh(dataPreview_->sampleShape()); });
        auto* records = new RecordsPanel(document_, theme_);
        addPart(records, [records] { return records->refresh(); });
    } else if (field.key == "training.scheduler.patience") {
        auto* curve = new LearningRateCurve(theme_);
        const auto refreshCurve = [this, curve] {
            curve->display(document_.config().settings, dataPreview_->trainSamples());
        };
        addPartShownWith(*findField({"training", "lr"}), curve, refreshCurve);
        connect(dataPreview_, &DataPreview::changed, curve, refreshCurve);
    }
}

void SettingsForm::setCheckedRanks(const std::vector<CheckedRank>& ranks) {
    shareEditor_->setCheckedRanks(ranks);
}

void SettingsForm::refresh() {
    // While the text isn't valid YAML, the forms are disabled, and keep what they last showed.
    setEnabled(document_.config().readable);
    if (!isEnabled()) {
        return;
    }
    QList<bool> isTabShown(count());
    QList<QStringList> advancedTitlesByTab(count());
    for (const Section& section : sections_) {
        bool isAnyPartShown = false;
        for (const PartRefresher& refreshPart : section.refreshers) {
            isAnyPartShown |= refreshPart();
        }
        section.heading->setVisible(isAnyPartShown);
        isTabShown[section.tab] |= isAnyPartShown;
        if (isAnyPartShown && section.isAdvanced) {
            advancedTitlesByTab[section.tab] << section.title;
        }
    }
    for (int tab = 0; tab < count(); ++tab) {
        CollapsibleSection* advanced = pages_[static_cast<size_t>(tab)].advanced;
        advanced->setVisible(!advancedTitlesByTab[tab].isEmpty());
        advanced->refresh(tr("Advanced: %1").arg(advancedTitlesByTab[tab].join(" · ")));
        if (tabs_->isTabVisible(tab) != isTabShown[tab]) {
            tabs_->setTabVisible(tab, isTabShown[tab]);
        }
    }
    markTabsWithErrors();
    updateTabOrder(currentIndex());
}

void SettingsForm::markTabsWithErrors() {
    QList<const QWidget*> inputsWithErrors;
    for (const Problem& problem : document_.config().problems) {
        if (!problem.warning) {
            inputsWithErrors << inputFor(problem.key);
        }
    }
    for (int tab = 0; tab < count(); ++tab) {
        const auto isOnTab = [&](const QWidget* input) { return widget(tab)->isAncestorOf(input); };
        if (std::ranges::any_of(inputsWithErrors, isOnTab)) {
            tabs_->setTabIcon(tab, errorDotIcon(theme_.colour("danger")));
            tabs_->setTabToolTip(tab, tr("A setting here has a problem."));
        } else if (!tabs_->tabIcon(tab).isNull()) {
            tabs_->setTabIcon(tab, QIcon());
            tabs_->setTabToolTip(tab, QString());
        }
    }
}

void SettingsForm::updateTabOrder(int tab) {
    const auto* scrollArea = qobject_cast<QScrollArea*>(widget(std::max(0, tab))); // `tab` is -1 if none is current.
    chainTabOrder(tabs_, scrollArea->widget());
}

bool SettingsForm::focusNextPrevChild(bool next) {
    updateTabOrder(currentIndex()); // Selecting a layer makes new rows without a refresh.
    return QStackedWidget::focusNextPrevChild(next);
}

QWidget* SettingsForm::inputFor(const QString& key) const {
    if (key.isEmpty()) {
        return nullptr;
    }
    if (auto* input = findChild<QWidget*>(key)) {
        return input;
    }
    for (const Field& field : fieldTable()) {
        if (field.key.startsWith(key + ".")) {
            return findChild<QWidget*>(field.key);
        }
    }
    // An unknown key has no control, unless it lies within a setting that holds others, such as a mapping.
    const KeyPath path = splitKey(key);
    for (qsizetype length = path.size() - 1; length > 1; --length) {
        if (findField(path.first(length)) != nullptr) {
            return findChild<QWidget*>(joinKey(path.first(length)));
        }
    }
    return nullptr;
}

bool SettingsForm::scrollToAndFocus(QWidget* input) {
    QScrollArea* page = nullptr;
    for (QWidget* ancestor = input; ancestor != nullptr && ancestor != this; ancestor = ancestor->parentWidget()) {
        if (auto* section = qobject_cast<CollapsibleSection*>(ancestor)) {
            section->setOpen(true);
        } else if (auto* scrollArea = qobject_cast<QScrollArea*>(ancestor)) {
            page = scrollArea;
        }
    }
    if (page == nullptr || !input->isVisibleTo(page)) {
        return false;
    }
    tabs_->setCurrentIndex(indexOf(page));
    // A widget that has just been shown has no position until the layouts have run, from the innermost outwards.
    for (const QWidget* child = input; child != this; child = child->parentWidget()) {
        QApplication::sendPostedEvents(child->parentWidget(), QEvent::LayoutRequest);
    }
    constexpr int verticalMargin = 80;
    page->ensureWidgetVisible(input, 0, verticalMargin);
    input->setFocus();
    return true;
}

bool SettingsForm::reveal(const QString& key) {
    if (!isEnabled()) {
        return false;
    }
    const KeyPath path = splitKey(key);
    if (key.startsWith(joinKey(layersPath()) + "[")) { // Only the selected layer has controls.
        layerEditor_->select(path[layersPath().size()].toInt());
    }
    QWidget* input = inputFor(key);
    if (input == nullptr) {
        return false;
    }
    if (scrollToAndFocus(input)) {
        return true;
    }
    // The control is hidden, either by another setting or by the kind of workload.
    const Field* field = findField(path);
    if (field == nullptr) {
        return false;
    }
    const bool isHiddenBySetting =
        !field->dependsOn.isEmpty() && field->appliesTo(document_.config().settings.workloadKind());
    return reveal(isHiddenBySetting ? field->dependsOn : "workload");
}

} // namespace paceline
