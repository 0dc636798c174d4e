#include "ui/editor/settings_form.h"

#include "ui/editor/host_list.h"
#include "ui/editor/layer_list.h"
#include "ui/editor/plan_panel.h"
#include "ui/widgets/parts.h"

#include <QScrollArea>
#include <QTabBar>

namespace paceline {
namespace {

QVBoxLayout* addScrollingPage(QStackedWidget& stack) {
    auto* content = new QWidget;
    content->setProperty("role", "clear");
    auto* layout = new QVBoxLayout(content);
    layout->setContentsMargins(8, 0, 8, 8);
    layout->setSpacing(8);
    layout->addStretch();
    auto* area = new QScrollArea;
    area->setWidgetResizable(true);
    area->setFocusPolicy(Qt::NoFocus);
    area->viewport()->setProperty("role", "clear");
    area->setWidget(content);
    stack.addWidget(area);
    return layout;
}

std::pair<QWidget*, std::function<bool()>> rowFor(const Field& field, RunDocument& document, const Theme& theme) {
    if (field.type == FieldType::Layers) {
        auto* list = new LayerList(document, theme);
        return {list, [list, &field, &document] {
                    const bool shown = hasUse(field, document.config().settings) ||
                                       document.config().root.find(splitKey(field.key)) != nullptr;
                    list->refresh();
                    list->setVisible(shown);
                    return shown;
                }};
    }
    if (field.type == FieldType::Hosts) {
        auto* list = new HostList(document);
        return {list, [list] {
                    list->refresh();
                    return true;
                }};
    }
    auto* row = new FieldRow(field, splitKey(field.key), document);
    return {row, [row] { return row->refresh(); }};
}

} // namespace

SettingsForm::SettingsForm(RunDocument& document, const Theme& theme, QTabBar* tabs)
    : document_(document), tabs_(tabs) {
    FieldSection current = {"", ""};
    QVBoxLayout* page = nullptr;
    for (const Field& field : fieldTable()) {
        if (field.key.contains("[]")) {
            continue;
        }
        if (page == nullptr || qstrcmp(field.section.tab, current.tab) != 0) {
            tabs->addTab(fieldText(field.section.tab));
            page = addScrollingPage(*this);
            if (field.key.startsWith("model_parallel.")) {
                auto* plan = new PlanPanel(document, theme);
                page->insertWidget(0, plan);
                sections_.push_back({count() - 1, plan, {[plan] { return plan->refresh(); }}});
            }
        }
        if (qstrcmp(field.section.heading, current.heading) != 0) {
            QLabel* heading = makeLabel(fieldText(field.section.heading), "heading");
            heading->setContentsMargins(0, 12, 0, 0);
            heading->setIndent(0);
            page->insertWidget(page->count() - 1, heading);
            sections_.push_back({count() - 1, heading, {}});
        }
        current = field.section;
        auto [row, refresher] = rowFor(field, document, theme);
        page->insertWidget(page->count() - 1, row);
        sections_.back().refreshers.push_back(std::move(refresher));
    }
    connect(tabs, &QTabBar::currentChanged, this, &QStackedWidget::setCurrentIndex);
    connect(&document, &RunDocument::checked, this, &SettingsForm::refresh);
}

void SettingsForm::refresh() {
    // While the text isn't YAML, the forms keep what they last showed.
    setEnabled(document_.config().readable);
    if (!isEnabled()) {
        return;
    }
    QList<bool> tabShown(count());
    for (const Section& section : sections_) {
        bool shown = false;
        for (const auto& refresher : section.refreshers) {
            shown = refresher() || shown;
        }
        section.heading->setVisible(shown);
        tabShown[section.tab] = tabShown[section.tab] || shown;
    }
    for (int tab = 0; tab < count(); ++tab) {
        if (tabs_->isTabVisible(tab) != tabShown[tab]) {
            tabs_->setTabVisible(tab, tabShown[tab]);
        }
    }
}

bool SettingsForm::reveal(const QString& key) {
    for (int tab = 0; tab < count() && !key.isEmpty() && isEnabled(); ++tab) {
        auto* area = qobject_cast<QScrollArea*>(widget(tab));
        if (auto* control = area->findChild<QWidget*>(key)) {
            tabs_->setCurrentIndex(tab);
            area->ensureWidgetVisible(control);
            control->setFocus();
            return true;
        }
    }
    return false;
}

} // namespace paceline
