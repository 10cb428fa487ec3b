"""`consistency`: how metrics move when true facts are hidden."""

from probe_sql.commands.fetching import fetch_job
from probe_sql.compiler.planning import plan
from probe_sql.compiler.session import open_session
from probe_sql.options.kinds import values
from probe_sql.options.settings import Settings, setting
from probe_sql.result import Result


def consistency(settings: Settings) -> Result:
    hiding = {**settings, "hide": values(setting(settings, "hide"))}
    with open_session(settings) as session:
        fetched = fetch_job(plan("consistency", hiding, session), session)
    return fetched.result(fetched.columns_up_to("kendall_tau"))
