#include "ui/editor/form/collapsible_section.h"

#include "ui/editor/form/field_row.h"
#include "ui/widgets/parts.h"

namespace paceline {

CollapsibleSection::CollapsibleSection(const Theme& theme)
    : theme_(theme), link_(makeButton({}, "fold", "link")), body_(new QWidget), rows_(new QVBoxLayout(body_)) {
    link_->setCheckable(true);
    link_->setMinimumWidth(80);
    rows_->setContentsMargins({});
    rows_->setSpacing(8);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(4);
    layout->addLayout(makeRow({link_}));
    layout->addWidget(body_);
    connect(link_, &QPushButton::clicked, this, &CollapsibleSection::setOpen);
    setOpen(false);
}

void CollapsibleSection::setOpen(bool open) {
    link_->setChecked(open);
    link_->setIcon(theme_.icon(open ? "chevron" : "folded"));
    body_->setVisible(open);
}

void CollapsibleSection::refresh(const QString& title) {
    int changedCount = 0;
    bool hasError = false;
    for (const FieldRow* row : findChildren<FieldRow*>()) {
        if (row->differsFromDefault()) {
            ++changedCount;
        }
        const std::optional<Problem> problem = row->setting().document.problemAt(row->setting().key());
        if (problem && !problem->warning) {
            hasError = true;
        }
    }
    link_->setText(changedCount == 0 ? title : tr("%1 (%2 set)").arg(title).arg(changedCount));
    if (hasError && !hadError_) {
        setOpen(true);
    }
    hadError_ = hasError;
}

} // namespace paceline
