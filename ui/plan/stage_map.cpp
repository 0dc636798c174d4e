#include "ui/plan/stage_map.h"

#include "ui/figures/plan_figures.h"
#include "ui/theme/tokens.h"
#include "ui/widgets/parts.h"

#include <QMouseEvent>
#include <QPainter>
#include <QPainterPath>
#include <QToolTip>

namespace paceline {
namespace {

constexpr int headerHeight = 22;
constexpr double gripPixels = 6;

/// The last word of a layer's type, or its usual short form.
QString chipCaption(const QString& type, const QFontMetrics& metrics, int room) {
    static const QMap<QString, QString> shortForms = {{"linear", "lin"},   {"conv2d", "conv"},  {"embedding", "emb"},
                                                      {"dropout", "drop"}, {"flatten", "flat"}, {"concat", "cat"},
                                                      {"block", "blk"}};
    const QString word = type.section('_', -1);
    return metrics.horizontalAdvance(word) <= room
               ? word
               : metrics.elidedText(shortForms.value(word, word), Qt::ElideRight, room);
}

} // namespace

StageMap::StageMap(const Theme& theme) : PlanRows(theme, headerHeight, 4) {
    setObjectName("stageMap");
    setFocusPolicy(Qt::StrongFocus);
    setAccessibleName(tr("Layers by device"));
    setAccessibleDescription(tr("Left and right choose a layer; up and down move it to another rank."));
}

double StageMap::edgeOf(int node) const {
    return labelWidth() + (width() - labelWidth() - 1.0) * node / nodeCount();
}

double StageMap::placeAt(double x) const {
    return (x - edgeOf(0)) / (edgeOf(1) - edgeOf(0));
}

QRectF StageMap::chipOf(int node, int member) const {
    const QRectF cell(edgeOf(node), topOf(member), edgeOf(1) - edgeOf(0), rowHeight());
    const double gap = std::min(2.0, cell.width() / 8);
    return cell.adjusted(gap, 0, -gap, -std::min(4.0, rowHeight() / 8));
}

void StageMap::paintEvent(QPaintEvent* /*event*/) {
    if (run() == nullptr) {
        return;
    }
    QPainter painter(this);
    paintLabels(painter);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setFont(smallFont());
    paintChips(painter);
    paintSkips(painter);
    paintStages(painter);
}

void StageMap::paintChips(QPainter& painter) const {
    const ExecutionPlan& plan = run()->plan;
    for (int member = 0; member < plan.spec.ranksPerReplica(); ++member) {
        painter.fillRect(chipOf(0, member).united(chipOf(nodeCount() - 1, member)), theme().colour("window"));
    }
    for (int node = 0; node < nodeCount(); ++node) {
        const PlanNode& own = plan.model.nodes[static_cast<size_t>(node)];
        for (const int member : plan.placement.holders[static_cast<size_t>(node)]) {
            const QRectF chip = chipOf(node, member);
            QColor fill = theme().colour(rankColour(run()->rankOf(member)));
            fill.setAlphaF(own.tensors.empty() ? 0.2F : 0.45F);
            painter.setBrush(fill);
            painter.setPen(node == selected_ && hasFocus() ? QPen(theme().colour("text")) : QPen(Qt::NoPen));
            painter.drawRoundedRect(chip, 3, 3);
            const QString number = QString::fromStdString(own.keys.front());
            const auto room = static_cast<int>(chip.width()) - 2;
            const int line = painter.fontMetrics().height();
            QString text =
                painter.fontMetrics().horizontalAdvance(number) <= room && chip.height() >= line ? number : "";
            if (room >= 24 && chip.height() >= 2 * line - 4) {
                text += "\n" + chipCaption(QString::fromStdString(own.type), painter.fontMetrics(), room);
            }
            painter.setPen(theme().colour("text"));
            painter.drawText(chip.adjusted(0, -2, 0, 2), Qt::AlignCenter, text);
        }
    }
}

void StageMap::paintSkips(QPainter& painter) const {
    const ExecutionPlan& plan = run()->plan;
    const auto footOf = [&](int node) {
        const QRectF chip = chipOf(node, plan.placement.holders[static_cast<size_t>(node)].back());
        return QPointF(chip.center().x(), chip.bottom());
    };
    for (int node = 0; node < nodeCount(); ++node) {
        for (const int input : plan.model.nodes[static_cast<size_t>(node)].inputs) {
            if (input >= 0 && input < node - 1) {
                const double below = std::max(footOf(input).y(), footOf(node).y()) + 6;
                QPainterPath path(footOf(input));
                path.cubicTo({footOf(input).x(), below}, {footOf(node).x(), below}, footOf(node));
                painter.strokePath(path, QPen(theme().colour("muted"), 1));
            }
        }
    }
}

void StageMap::paintStages(QPainter& painter) const {
    const std::vector<int>& stageOf = run()->plan.placement.stageOf;
    for (int first = 0; first < nodeCount();) {
        const int stage = stageOf[static_cast<size_t>(first)];
        const auto end = static_cast<int>(std::ranges::upper_bound(stageOf, stage) - stageOf.begin());
        const QRectF header(edgeOf(first), 0, edgeOf(end) - edgeOf(first), headerHeight - 4);
        painter.setPen(theme().colour("muted"));
        for (const QString& text : {tr("Stage %1").arg(stage), QString::number(stage)}) {
            if (painter.fontMetrics().horizontalAdvance(text) + 2 * gripPixels < header.width()) {
                painter.drawText(header, Qt::AlignCenter, text);
                break;
            }
        }
        if (first > 0) {
            const double thickness = std::min(1.0, header.width() / 16);
            painter.setPen(Qt::NoPen);
            painter.setBrush(theme().colour("accent"));
            painter.drawRect(QRectF(header.left() - thickness, 4, 2 * thickness, height() - 8));
            painter.drawRoundedRect(QRectF(header.left() - 4 * thickness, 2, 8 * thickness, headerHeight - 8), 3, 3);
        }
        first = end;
    }
}

std::optional<StageMap::Move> StageMap::gripAt(QPointF point) const {
    if (run() == nullptr || point.x() < labelWidth()) {
        return std::nullopt;
    }
    const Placement& placement = run()->plan.placement;
    const int edge = std::clamp(qRound(placeAt(point.x())), 0, nodeCount() - 1);
    const int stage = placement.stageOf[static_cast<size_t>(edge)];
    const int node = std::clamp(static_cast<int>(placeAt(point.x())), 0, nodeCount() - 1);
    // Between narrow layers the boundary is held by its knob, so that they can be held too.
    const double reach = point.y() < headerHeight ? 2 * gripPixels : std::min(gripPixels, chipOf(0, 0).width() / 4);
    if (edge > 0 && placement.stageOf[static_cast<size_t>(edge) - 1] != stage &&
        std::abs(point.x() - edgeOf(edge)) <= reach) {
        return Move{stage, edge, 0};
    }
    const int member = memberAt(point.y());
    const bool onChip =
        point.y() >= headerHeight && std::ranges::binary_search(placement.holders[size_t(node)], member);
    return onChip ? std::optional(Move{-1, node, member}) : std::nullopt;
}

QString StageMap::tipOf(int node) const {
    const QStringList row = PlanFigures::layers(*run()).rows.value(node);
    return tr("Layer %1: %2, giving %3\n%4 parameters %7\nStage %5, rank %6")
        .arg(row[0], row[1], row[2], row[3], row[4], row[5], row[6]);
}

void StageMap::select(int node) {
    selected_ = std::clamp(node, 0, nodeCount() - 1);
    setAccessibleDescription(tipOf(selected_));
    update();
}

void StageMap::mousePressEvent(QMouseEvent* event) {
    grip_ = event->button() == Qt::LeftButton ? gripAt(event->position()) : grip_;
    tried_ = event->button() == Qt::LeftButton ? grip_.value_or(Move()) : tried_;
    if (grip_ && grip_->stage < 0) {
        select(grip_->node);
    }
}

void StageMap::mouseMoveEvent(QMouseEvent* event) {
    const std::optional<Move> held = grip_;
    if (!held) {
        const std::optional<Move> grip = gripAt(event->position());
        setCursor(!grip ? Qt::ArrowCursor : grip->stage < 0 ? Qt::OpenHandCursor : Qt::SplitHCursor);
        QToolTip::showText(event->globalPosition().toPoint(),
                           grip && grip->stage < 0 ? plainTip(tipOf(grip->node)) : "", this);
        return;
    }
    Move move = *held;
    if (move.stage < 0) {
        move.member = memberAt(event->position().y());
    } else {
        move.node = std::clamp(qRound(placeAt(event->position().x())), 1, nodeCount() - 1);
    }
    if (std::exchange(tried_, move) != move) {
        move == *held ? Q_EMIT moveCancelled() : Q_EMIT moveTried(move);
    }
}

void StageMap::mouseReleaseEvent(QMouseEvent* event) {
    if (event->button() == Qt::LeftButton && std::exchange(grip_, std::nullopt)) {
        Q_EMIT moveDropped();
    }
}

void StageMap::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    if (key == Qt::Key_Escape && std::exchange(grip_, std::nullopt)) {
        Q_EMIT moveCancelled();
    } else if (run() != nullptr && (key == Qt::Key_Left || key == Qt::Key_Right)) {
        select(selected_ + (key == Qt::Key_Left ? -1 : 1));
    } else if (run() != nullptr && !grip_ && (key == Qt::Key_Up || key == Qt::Key_Down)) {
        select(selected_);
        const Members& holders = run()->plan.placement.holders[static_cast<size_t>(selected_)];
        if (const int member = key == Qt::Key_Up ? holders.front() - 1 : holders.back() + 1;
            member >= 0 && member < run()->plan.spec.ranksPerReplica()) {
            Q_EMIT moveTried({-1, selected_, member});
            Q_EMIT moveDropped();
        }
    } else {
        PlanRows::keyPressEvent(event);
    }
}

} // namespace paceline
