#include "ui/editor/form/fold.h"

#include "ui/editor/form/field_row.h"
#include "ui/widgets/parts.h"

namespace paceline {

Fold::Fold(const Theme& theme)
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
    connect(link_, &QPushButton::clicked, this, &Fold::setOpen);
    setOpen(false);
}

void Fold::setOpen(bool open) {
    link_->setChecked(open);
    link_->setIcon(theme_.icon(open ? "chevron" : "folded"));
    body_->setVisible(open);
}

void Fold::refresh(const QString& title) {
    int changed = 0;
    bool troubled = false;
    for (const FieldRow* row : findChildren<FieldRow*>()) {
        const std::optional<Problem> problem = row->place().document.problemAt(row->place().key());
        changed += row->isChanged() ? 1 : 0;
        troubled = troubled || (problem && !problem->warning);
    }
    link_->setText(changed == 0 ? title : tr("%1 (%2 set)").arg(title).arg(changed));
    if (!std::exchange(troubled_, troubled) && troubled) {
        setOpen(true);
    }
}

} // namespace paceline
