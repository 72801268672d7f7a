from engine.narration import Narrator, listed


class TrailNarrator(Narrator):
    goal = "Land on the largest prizes."

    def deed(self, event):
        return f"strides {event['action']} along the trail"

    def position(self, view, seat):
        return [f"Ahead: {listed([str(prize) for prize in view['ahead']])}"]
