#include "ui/widgets/banner.h"

#include "ui/widgets/parts.h"

namespace paceline {

Banner::Banner(const char* name)
    : text_(makeLabel({}, "notice")), button_(makeButton({}, "bannerAction", "link")),
      second_(makeButton({}, "bannerSecondAction", "link")) {
    setObjectName(name);
    setProperty("role", "banner");
    setAttribute(Qt::WA_StyledBackground);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    text_->setWordWrap(true);
    text_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    text_->setMinimumSize(80, 22);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(16, 6, 12, 6);
    row->addWidget(text_, 1);
    for (const auto& [button, action] : {std::pair(button_, &action_), std::pair(second_, &secondAction_)}) {
        row->addWidget(button);
        // A copy, since an action may replace itself.
        connect(button, &QPushButton::clicked, this, [own = action] {
            const std::function<void()> copy = *own;
            copy();
        });
    }
    hide();
}

void Banner::say(const QString& text, const QString& tone, const QString& actionText, std::function<void()> action,
                 const QString& secondText, std::function<void()> second) {
    constexpr qsizetype longest = 600;
    const QString line = text.simplified();
    text_->setText(line.size() > longest ? line.left(longest) + "…" : line);
    text_->setToolTip(line.size() > longest ? plainTip(text) : QString());
    setTone(this, tone);
    setTone(text_, tone);
    action_ = std::move(action);
    button_->setText(buttonText(actionText));
    button_->setVisible(static_cast<bool>(action_));
    secondAction_ = std::move(second);
    second_->setText(buttonText(secondText));
    second_->setVisible(static_cast<bool>(secondAction_));
    setVisible(!line.isEmpty());
    passing_ = false;
}

void Banner::dismissPassingNews() const {
    for (QWidget* widget : window()->findChildren<QWidget*>()) {
        if (const auto* banner = dynamic_cast<Banner*>(widget); banner != nullptr && banner->passing_) {
            widget->hide();
        }
    }
}

QString Banner::text() const {
    return text_->text();
}

QWidget* makeEmptyState(const QString& sentence, QPushButton* action) {
    auto* state = new QWidget;
    auto* layout = new QVBoxLayout(state);
    layout->setSpacing(16);
    layout->addStretch();
    layout->addWidget(makeLabel(sentence, "heading"), 0, Qt::AlignHCenter);
    layout->addWidget(action, 0, Qt::AlignHCenter);
    layout->addStretch();
    return state;
}

} // namespace paceline
