"""Tables as people save them: answers, rosters and workbooks."""
