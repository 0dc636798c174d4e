#include "ui/editor/form/policy_cards.h"

#include "core/runfile/fields/ddp_mode.h"
#include "core/runfile/yaml/yaml_edit.h"
#include "ui/editor/form/form_notes.h"
#include "ui/theme/tokens.h"
#include "ui/widgets/parts.h"

#include <QPainter>

namespace paceline {
namespace {

/// The timeline on a policy's card, written as text. Each character is one unit of time:
///
///     b      a batch begins
///     a      an all-reduce begins
///     -      the batch or the all-reduce goes on
///     space  nothing happens
struct PolicySketch {
    QString fastRank = {};
    QString slowRank = {};
    QString background = {}; ///< The all-reduces that overlap with training. They are drawn below each rank's batches.
};

PolicySketch policySketch(PolicyKind policy) {
    switch (policy) {
    case PolicyKind::Sync:
        return {.fastRank = QString("b-    a").repeated(4), .slowRank = QString("b-----a").repeated(4)};
    case PolicyKind::Cadence:
        return {.fastRank = QString("b-b-b-b-b-b-a").repeated(2), .slowRank = QString("b-----b-----a").repeated(2)};
    case PolicyKind::Async:
        return {.fastRank = QString("b-").repeated(12),
                .slowRank = QString("b-----").repeated(4),
                .background = QString("      a-    ").repeated(2)};
    }
    return {};
}

/// A button that shows a policy's name, a short description and its sketch.
class PolicyCard : public QAbstractButton {
public:
    PolicyCard(const Theme& theme, const QString& title, const QString& description, PolicySketch sketch)
        : theme_(theme), sketch_(std::move(sketch)) {
        setText(title);
        setAccessibleDescription(description);
        setCursor(Qt::PointingHandCursor);
        setAttribute(Qt::WA_Hover);
        QLabel* descriptionLabel = makeFormNote();
        descriptionLabel->setText(description);
        // The margins leave room for the title and the sketch, which are painted.
        auto* layout = new QVBoxLayout(this);
        layout->setContentsMargins(padding, 34, 8, sketchHeight + 18);
        layout->addWidget(descriptionLabel, 1, Qt::AlignTop);
        setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(QPen(theme_.colour(frameColour()), hasFocus() ? 2 : 1));
        painter.drawRoundedRect(QRectF(rect()).adjusted(1, 1, -1, -1), 8, 8);
        paintTitle(painter);
        paintSketch(painter);
    }

private:
    static constexpr int padding = 14;
    static constexpr int sketchHeight = 44;

    [[nodiscard]] QString frameColour() const {
        if (isChecked() || hasFocus()) {
            return "accent";
        }
        return underMouse() ? "faint" : "border";
    }

    void paintTitle(QPainter& painter) const {
        QFont titleFont = font();
        titleFont.setPixelSize(14);
        titleFont.setWeight(QFont::DemiBold);
        painter.setFont(titleFont);
        painter.setPen(theme_.colour(isChecked() ? "accent" : "text"));
        const QRect line(padding, 10, width() - 2 * padding, 22);
        painter.drawText(line.adjusted(0, 0, 4, 0), Qt::AlignVCenter, text());
        if (isChecked()) {
            painter.drawText(line, Qt::AlignVCenter | Qt::AlignRight, "✓");
        }
    }

    void paintSketch(QPainter& painter) const {
        constexpr double batchHeight = 12;
        constexpr double backgroundHeight = 4;
        painter.setPen(Qt::NoPen);
        for (const int rank : {0, 1}) {
            const double top = height() - 8 - sketchHeight + rank * sketchHeight / 2.0;
            paintSketchLine(painter, rank == 0 ? sketch_.fastRank : sketch_.slowRank, rank, top, batchHeight);
            paintSketchLine(painter, sketch_.background, rank, top + batchHeight + 2, backgroundHeight);
        }
    }

    void paintSketchLine(QPainter& painter, const QString& line, int rank, double top, double barHeight) const {
        // Each bar ends with a gap of one pixel, which the last bar may take from the padding.
        const double unitWidth = (width() - 2 * padding + 1) / static_cast<double>(sketch_.fastRank.size());
        for (int start = 0; start < line.size(); ++start) {
            if (line[start] == ' ' || line[start] == '-') {
                continue;
            }
            int length = 1;
            while (start + length < line.size() && line[start + length] == '-') {
                ++length;
            }
            const QRectF bar(padding + start * unitWidth, top, length * unitWidth - 1, barHeight);
            painter.setBrush(theme_.colour(line[start] == 'b' ? rankColour(rank) : "muted"));
            painter.drawRoundedRect(bar, 1.5, 1.5);
        }
    }

    const Theme& theme_;
    PolicySketch sketch_;
};

} // namespace

PolicyCards::PolicyCards(RunDocument& document, const Theme& theme)
    : document_(document), cards_(new OneOfInput(OneOfInput::Look::Cards)),
      problemNote_(makeFormNote("ddp.policy.help")) {
    cards_->setObjectName("ddp.policy");
    cards_->setAccessibleName(tr("Policy"));
    const auto addCard = [&](PolicyKind policy, const QString& title, const QString& description) {
        cards_->addCard(spellingOf(policy), new PolicyCard(theme, title, description, policySketch(policy)));
    };
    addCard(PolicyKind::Sync, tr("Sync"), tr("Gradient all-reduce each step. Matches one device."));
    addCard(PolicyKind::Cadence, tr("Cadence"), tr("Local SGD in rounds. Fast ranks do more batches."));
    addCard(PolicyKind::Async, tr("Async"), tr("Local SGD, background all-reduce. For slow links."));

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(cards_);
    layout->addWidget(problemNote_);
    connect(cards_, &OneOfInput::chosen, this, &PolicyCards::writePolicy);
}

void PolicyCards::refresh() {
    const std::optional<Problem> problem = document_.problemAt("ddp.policy");
    const bool isInvalid = problem && !problem->warning;
    cards_->display(isInvalid ? "" : spellingOf(document_.config().settings.ddp.policy));
    showProblemOrHelp(problem, {}, problemNote_, cards_);
    problemNote_->setVisible(problem.has_value());
}

void PolicyCards::writePolicy(const QString& policy) {
    // `ddp.mode` is a shorthand that may name a policy too, as in sync or nccl-cadence. It must not contradict the
    // card.
    const DdpMode mode = DdpMode::parse(document_.config().settings.ddp.mode);
    document_.edit([&](const QString& text) {
        QString edited = withValue(text, {"ddp", "policy"}, YamlNode::scalar(policy));
        if (!mode.policy) {
            return edited;
        }
        if (!mode.backend) { // The mode names only a policy, so nothing is lost with it.
            return withoutValue(edited, {"ddp", "mode"});
        }
        return withValue(edited, {"ddp", "mode"}, YamlNode::scalar(mode.backendWord + "-" + policy));
    });
}

} // namespace paceline
