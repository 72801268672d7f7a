"""A team that has no account has a number for a name. Only its organisers see who that is."""

from django.http import HttpRequest

from hegemon.contests.models import STAND_IN_NAME, Contest, Member


def roster_names(text: str, request: HttpRequest) -> str:
    if not STAND_IN_NAME.search(text):
        return text
    if "roster_names" not in vars(request):  # a table asks for every row
        own = Member.objects.filter(contest__in=Contest.objects.organised_by(request.user))
        alone = own.filter(user=None).exclude(registration=None).only("name")
        vars(request)["roster_names"] = {each.stand_in_name: each.name for each in alone}
    names = vars(request)["roster_names"]
    return STAND_IN_NAME.sub(lambda found: names.get(found[0]) or found[0], text)
