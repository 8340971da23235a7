- name: only a planned budget's limit moves by itself
  resources:
    Planned:
      type: AWS::Budgets::Budget
      declared: {Budget: {PlannedBudgetLimits: &plan {"1767225600": {Amount: 70, Unit: USD}}}}
      live: {Budget: {PlannedBudgetLimits: *plan, BudgetLimit: {Amount: "70.0", Unit: USD}}}
    Fixed:
      type: AWS::Budgets::Budget
      declared: {Budget: {BudgetLimit: {Amount: 70, Unit: USD}}}
      live: {Budget: {BudgetLimit: {Amount: "700.0", Unit: USD}}}
  expect: [declared Fixed.Budget.BudgetLimit.Amount medium]
