#include "ui/widgets/banner.h"

#include "ui/widgets/parts.h"

namespace paceline {
namespace {

/// Takes a copy, because an action may show another message, which destroys the banner's own copy while it runs.
void runBannerAction(const std::function<void()>& action) {
    const std::function<void()> copy = action;
    copy();
}

} // namespace

Banner::Banner(const char* name)
    : text_(makeLabel({}, "notice")), button_(makeButton({}, "bannerAction", "link")),
      secondButton_(makeButton({}, "bannerSecondAction", "link")) {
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
    row->addWidget(button_);
    row->addWidget(secondButton_);

    connect(button_, &QPushButton::clicked, this, [this] { runBannerAction(action_); });
    connect(secondButton_, &QPushButton::clicked, this, [this] { runBannerAction(secondAction_); });
    hide();
}

void Banner::showMessage(const QString& text, const QString& tone, const QString& actionText,
                         std::function<void()> action, const QString& secondActionText,
                         std::function<void()> secondAction) {
    constexpr qsizetype maxLength = 600;
    const QString line = text.simplified();
    const bool isTooLong = line.size() > maxLength;
    text_->setText(isTooLong ? line.left(maxLength) + "…" : line);
    text_->setToolTip(isTooLong ? plainToolTip(text) : QString());
    setTone(this, tone);
    setTone(text_, tone);

    action_ = std::move(action);
    button_->setText(escapeButtonText(actionText));
    button_->setVisible(static_cast<bool>(action_));
    secondAction_ = std::move(secondAction);
    secondButton_->setText(escapeButtonText(secondActionText));
    secondButton_->setVisible(static_cast<bool>(secondAction_));

    setVisible(!line.isEmpty());
    isTransient_ = false;
}

void Banner::hideTransientBanners() const {
    for (QWidget* widget : window()->findChildren<QWidget*>()) {
        const auto* banner = dynamic_cast<Banner*>(widget);
        if (banner != nullptr && banner->isTransient_) {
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
