#include "ui/editor/settings_form.h"

#include "ui/editor/data_preview.h"
#include "ui/editor/form/fold.h"
#include "ui/editor/form/host_list.h"
#include "ui/editor/form/policy_cards.h"
#include "ui/editor/form/rate_curve.h"
#include "ui/editor/form/share_editor.h"
#include "ui/editor/form/workload_kind.h"
#include "ui/editor/layers/layer_editor.h"
#include "ui/editor/plan_panel.h"
#include "ui/widgets/parts.h"

#include <QApplication>
#include <QPainter>
#include <QScrollArea>
#include <QTabBar>

namespace paceline {
namespace {

QIcon problemDot(const QColor& colour) {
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

SettingsForm::SettingsForm(RunDocument& document, const Theme& theme, QTabBar* tabs, QPushButton* compare)
    : document_(document), theme_(theme), tabs_(tabs), compare_(compare) {
    FieldSection current = {"", ""};
    for (const Field& field : fieldTable()) {
        if (field.key.contains("[]")) {
            continue;
        }
        if (qstrcmp(field.section.tab, current.tab) != 0) {
            addPage(field);
        }
        if (qstrcmp(field.section.heading, current.heading) != 0) {
            addSection(field);
        }
        current = field.section;
        addField(field);
    }
    tabs->setIconSize({8, 8});
    connect(tabs, &QTabBar::currentChanged, this, [this](int tab) {
        chainPage(tab); // First, as the focus moves to the start of its chain.
        setCurrentIndex(tab);
    });
    connect(&document, &RunDocument::checked, this, &SettingsForm::refresh);
    connect(&theme, &Theme::changed, this, &SettingsForm::markTabs);
}

void SettingsForm::addPage(const Field& first) {
    auto* content = new QWidget;
    content->setProperty("role", "clear");
    const Page page = pages_.emplace_back(Page{new QVBoxLayout, new Fold(theme_)});
    page.rows->setSpacing(8);
    auto* layout = new QVBoxLayout(content);
    layout->setContentsMargins(8, 0, 8, 8);
    layout->setSpacing(16);
    layout->addLayout(page.rows);
    layout->addWidget(page.fold);
    layout->addStretch(1);
    auto* area = new QScrollArea;
    area->setWidgetResizable(true);
    area->setFocusPolicy(Qt::NoFocus);
    area->viewport()->setProperty("role", "clear");
    area->setWidget(content);
    addWidget(area);
    tabs_->addTab(fieldText(first.section.tab));
    if (first.key.startsWith("model_parallel.")) {
        auto* plan = new PlanPanel(document_, theme_);
        sections_.push_back({count() - 1, {}, false, plan});
        addPart(plan, [plan] { return plan->refresh(); });
    }
}

void SettingsForm::addSection(const Field& first) {
    auto* heading = new QWidget;
    QHBoxLayout* row = makeRow({makeLabel(fieldText(first.section.heading), "heading")});
    row->setContentsMargins(0, 12, 0, 0);
    if (first.key == "ddp.policy") {
        row->addWidget(compare_);
    }
    heading->setLayout(row);
    sections_.push_back({count() - 1, fieldText(first.section.heading), first.section.advanced, heading});
    addPart(heading, [] { return false; });
}

void SettingsForm::addPart(QWidget* part, std::function<bool()> refresher) {
    (sections_.back().advanced ? pages_.back().fold->rows() : pages_.back().rows)->addWidget(part);
    sections_.back().refreshers.push_back(std::move(refresher));
}

void SettingsForm::addPartFor(const Field& field, QWidget* part, const std::function<void()>& refresher) {
    addPart(part, [this, &field, part, refresher] {
        const RunConfig& config = document_.config();
        const bool standsForIt = part->findChild<QWidget*>(field.key) != nullptr;
        part->setVisible(isOffered(field, config) || (standsForIt && config.root.find(splitKey(field.key)) != nullptr));
        if (!part->isHidden()) {
            refresher();
        }
        return !part->isHidden();
    });
}

void SettingsForm::addField(const Field& field) {
    if (field.key == "ddp.partition_ratios") {
        shares_ = new ShareEditor(document_, theme_);
        addPartFor(field, shares_, [this] { shares_->refresh(); });
    }
    if (field.type == FieldType::Layers) {
        layers_ = new LayerEditor(document_, theme_);
        addPartFor(field, layers_, [this] { layers_->refresh(data_->sampleShape()); });
    } else if (field.type == FieldType::Hosts) {
        auto* hosts = new HostList(document_, theme_);
        addPartFor(field, hosts, [hosts] { hosts->refresh(); });
    } else if (field.key == "ddp.policy") {
        auto* cards = new PolicyCards(document_, theme_);
        addPartFor(field, cards, [cards] { cards->refresh(); });
    } else {
        auto* row = new FieldRow({field, splitKey(field.key), document_, theme_});
        addPart(row, [row] { return row->refresh(); });
    }
    if (field.key == "name") {
        auto* kind = new WorkloadKindRow(document_);
        addPartFor(field, kind, [kind] { kind->refresh(); });
    } else if (field.key == "workload.dataset.normalize") {
        data_ = new DataPreview(document_, theme_);
        addPart(data_, [this] { return data_->refresh(); });
        connect(data_, &DataPreview::changed, layers_, [this] { layers_->refresh(data_->sampleShape()); });
    } else if (field.key == "training.scheduler.gamma") {
        auto* curve = new RateCurve(theme_);
        const auto draw = [this, curve] { curve->display(document_.config(), data_->trainSamples()); };
        addPartFor(*findField({"training", "lr"}), curve, draw);
        connect(data_, &DataPreview::changed, curve, draw);
    }
}

void SettingsForm::setSpeeds(const QMap<QString, double>& speeds) {
    shares_->setSpeeds(speeds);
}

void SettingsForm::refresh() {
    // While the text isn't YAML, the forms keep what they last showed.
    setEnabled(document_.config().readable);
    if (!isEnabled()) {
        return;
    }
    QList<bool> tabShown(count());
    QList<QStringList> folded(count());
    for (const Section& section : sections_) {
        bool shown = false;
        for (const auto& refresher : section.refreshers) {
            shown = refresher() || shown;
        }
        section.heading->setVisible(shown);
        tabShown[section.tab] = tabShown[section.tab] || shown;
        folded[section.tab] += shown && section.advanced ? QStringList{section.title} : QStringList();
    }
    for (int tab = 0; tab < count(); ++tab) {
        Fold* fold = pages_[static_cast<size_t>(tab)].fold;
        fold->setVisible(!folded[tab].isEmpty());
        fold->refresh(tr("Advanced: %1").arg(folded[tab].join(" · ")));
        if (tabs_->isTabVisible(tab) != tabShown[tab]) {
            tabs_->setTabVisible(tab, tabShown[tab]);
        }
    }
    markTabs();
    chainPage(currentIndex());
}

void SettingsForm::markTabs() {
    QList<bool> troubled(count());
    for (const Problem& problem : document_.config().problems) {
        const QWidget* input = problem.warning ? nullptr : inputFor(problem.key);
        for (int tab = 0; tab < count(); ++tab) {
            troubled[tab] = troubled[tab] || widget(tab)->isAncestorOf(input);
        }
    }
    for (int tab = 0; tab < count(); ++tab) {
        if (troubled[tab] || !tabs_->tabIcon(tab).isNull()) {
            tabs_->setTabIcon(tab, troubled[tab] ? problemDot(theme_.colour("danger")) : QIcon());
            tabs_->setTabToolTip(tab, troubled[tab] ? tr("A setting here has a problem.") : QString());
        }
    }
}

void SettingsForm::chainPage(int tab) {
    chainFocus(tabs_, qobject_cast<QScrollArea*>(widget(std::max(0, tab)))->widget());
}

bool SettingsForm::focusNextPrevChild(bool next) {
    chainPage(currentIndex());
    return QStackedWidget::focusNextPrevChild(next);
}

QWidget* SettingsForm::inputFor(const QString& key) const {
    const KeyPath path = splitKey(key);
    const auto below =
        std::ranges::find_if(fieldTable(), [&](const Field& field) { return field.key.startsWith(key + "."); });
    if (key.isEmpty()) {
        return nullptr;
    }
    if (auto* own = findChild<QWidget*>(key); own != nullptr || below != fieldTable().end()) {
        return own != nullptr ? own : findChild<QWidget*>(below->key);
    }
    // An unknown key has no control, except within a setting that holds others.
    for (qsizetype length = path.size() - 1; length > 1; --length) {
        if (findField(path.first(length)) != nullptr) {
            return findChild<QWidget*>(joinKey(path.first(length)));
        }
    }
    return nullptr;
}

bool SettingsForm::reveal(const QString& key) {
    if (!isEnabled()) {
        return false;
    }
    if (key.startsWith(joinKey(layersPath()) + "[")) {
        layers_->select(splitKey(key)[layersPath().size()].toInt());
    }
    QWidget* input = inputFor(key);
    for (QWidget* above = input; above != nullptr && above != this; above = above->parentWidget()) {
        if (auto* fold = qobject_cast<Fold*>(above)) {
            fold->setOpen(true);
        }
        auto* area = qobject_cast<QScrollArea*>(above);
        if (area != nullptr && input->isVisibleTo(area)) {
            tabs_->setCurrentIndex(indexOf(area));
            // What has just been shown has no place until the layouts have run, from the innermost outwards.
            for (const QWidget* holder = input; holder != this; holder = holder->parentWidget()) {
                QApplication::sendPostedEvents(holder->parentWidget(), QEvent::LayoutRequest);
            }
            area->ensureWidgetVisible(input, 0, 80);
            input->setFocus();
            return true;
        }
    }
    const Field* field = input != nullptr ? findField(splitKey(key)) : nullptr;
    return field != nullptr &&
           reveal(field->dependsOn.isEmpty() || !field->serves(workloadKind(document_.config().settings))
                      ? "workload"
                      : field->dependsOn);
}

} // namespace paceline
