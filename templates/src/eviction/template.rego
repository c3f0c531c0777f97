package fieldgateeviction

import data.lib.fieldgate

violation contains found if some found in fieldgate.violations("eviction")
