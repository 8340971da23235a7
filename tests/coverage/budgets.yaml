- name: a budget is compared with its limit, alerts and tags
  covers: [reader AWS::Budgets::Budget]
  setup:
    - call: budgets:CreateBudget
      input:
        AccountId: ${account}
        Budget: &budget {BudgetName: "${unique}", BudgetType: COST, TimeUnit: MONTHLY, BudgetLimit: {Amount: "40", Unit: USD}}
        NotificationsWithSubscribers: &alerts
          - Notification: &alert {NotificationType: ACTUAL, ComparisonOperator: GREATER_THAN, Threshold: 80}
            Subscribers: [{SubscriptionType: EMAIL, Address: ops@shop.test}]
        ResourceTags: &tags [{Key: team, Value: shop}]
  resources:
    Budget:
      type: AWS::Budgets::Budget
      id: ${unique}
      declared: {Budget: *budget, NotificationsWithSubscribers: *alerts, ResourceTags: *tags}
  steps:
    - expect: []
    - calls:
        - call: budgets:UpdateBudget
          input: {AccountId: "${account}", NewBudget: {<<: *budget, BudgetLimit: {Amount: "400", Unit: USD}}}
        - call: budgets:DeleteNotification
          input: {AccountId: "${account}", BudgetName: "${unique}", Notification: *alert}
      expect: [declared Budget.Budget.BudgetLimit.Amount, declared Budget.NotificationsWithSubscribers]
    - calls: [{call: budgets:DeleteBudget, input: {AccountId: "${account}", BudgetName: "${unique}"}}]
      expect: [deleted Budget]

- name: a budget is read in the form of filter that it declares, with its times in any spelling
  covers: [reader AWS::Budgets::Budget]
  empty: [budgets]
  resources:
    Old:
      type: AWS::Budgets::Budget
      id: old
      declared:
        Budget: {CostFilters: &filters {Region: [eu-west-1]}, TimePeriod: {Start: 1767225600, End: "2027-01-01"}}
        NotificationsWithSubscribers:
          - {Notification: {<<: *alert, ThresholdType: PERCENTAGE}, Subscribers: [&ops {SubscriptionType: EMAIL, Address: ops@shop.test}]}
          - {Notification: &second {<<: *alert, Threshold: 99.5}, Subscribers: [*ops]}
    New:
      type: AWS::Budgets::Budget
      id: new
      declared:
        Budget: {FilterExpression: &expression {Dimensions: {Key: REGION, Values: [eu-west-1]}}, TimePeriod: {Start: "2026-01-01T00:00:00Z"}}
  answers:
    - call: budgets:DescribeBudget
      input: {BudgetName: old, ShowFilterExpression: false}
      output:
        Budget:
          BudgetName: old
          CostFilters: *filters
          CostTypes: {IncludeTax: true, IncludeCredit: true, UseBlended: false}
          TimePeriod: {Start: 1767225600, End: 1798761600}
          CalculatedSpend: {ActualSpend: {Amount: "3.2", Unit: USD}}
    - call: budgets:DescribeBudget
      input: {BudgetName: new, ShowFilterExpression: true}
      output:
        Budget: {BudgetName: new, FilterExpression: *expression, Metrics: [UnblendedCost], TimePeriod: {Start: 1767225600, End: 3706473600}}
    - call: budgets:DescribeNotificationsForBudget
      input: {BudgetName: old}
      pages: [{Notifications: [*second]}, {Notifications: [{<<: *alert, NotificationState: ALARM}]}]
    - {call: budgets:DescribeSubscribersForNotification, output: {Subscribers: [*ops]}}
  steps:
    - expect: []
    - answers:
        - {call: budgets:DescribeNotificationsForBudget, input: {BudgetName: new}, output: {Notifications: [*alert]}}
        - call: budgets:DescribeBudget
          input: {BudgetName: old}
          output: {Budget: {BudgetName: old, CostFilters: *filters, TimePeriod: {Start: 1767225600, End: 1780000000}}}
      expect: [potential New.NotificationsWithSubscribers, declared Old.Budget.TimePeriod.End]

- name: a budget is put back with its alerts and tags
  covers:
    - writer AWS::Budgets::Budget Budget.AutoAdjustData
    - writer AWS::Budgets::Budget NotificationsWithSubscribers
    - writer AWS::Budgets::Budget ResourceTags
  setup:
    - call: budgets:CreateBudget
      input:
        AccountId: ${account}
        Budget: &dated {<<: *budget, TimePeriod: {Start: 1767225600, End: 1861920000}}
        NotificationsWithSubscribers: &two
          - Notification: *alert
            Subscribers: [*ops, &topic {SubscriptionType: SNS, Address: "arn:aws:sns:${region}:${account}:costs"}]
          - {Notification: *second, Subscribers: [*ops]}
          - {Notification: &third {<<: *alert, NotificationType: FORECASTED}, Subscribers: [*ops]}
        ResourceTags: *tags
  resources:
    Budget:
      type: AWS::Budgets::Budget
      id: ${unique}
      declared: {Budget: {<<: *dated, TimePeriod: {Start: "1767225600", End: "2029-01-01"}}, NotificationsWithSubscribers: *two, ResourceTags: *tags}
  steps:
    - {record: true, expect: []}
    - calls:
        - call: budgets:UpdateBudget
          input:
            AccountId: ${account}
            NewBudget: {<<: *budget, BudgetLimit: {Amount: "400", Unit: USD}, CostFilters: *filters, TimePeriod: {Start: 1769904000, End: 1893456000}}
        - call: budgets:UpdateSubscriber
          input:
            <<: &named {AccountId: "${account}", BudgetName: "${unique}"}
            Notification: *alert
            OldSubscriber: *topic
            NewSubscriber: {SubscriptionType: SNS, Address: "arn:aws:sns:${region}:${account}:other"}
        - {call: budgets:DeleteSubscriber, input: {<<: *named, Notification: *alert, Subscriber: *ops}}
        - {call: budgets:CreateSubscriber, input: {<<: *named, Notification: *second, Subscriber: {SubscriptionType: EMAIL, Address: me@shop.test}}}
        - {call: budgets:UpdateNotification, input: {<<: *named, OldNotification: *third, NewNotification: {<<: *third, Threshold: 500}}}
        - call: budgets:TagResource
          input: {ResourceARN: "arn:aws:budgets::${account}:budget/${unique}", ResourceTags: [{Key: team, Value: other}, {Key: by, Value: hand}]}
      expect:
        - declared Budget.Budget.BudgetLimit.Amount
        - declared Budget.Budget.TimePeriod.Start
        - declared Budget.Budget.TimePeriod.End
        - declared Budget.NotificationsWithSubscribers
        - declared Budget.ResourceTags
        - undeclared Budget.Budget.CostFilters
        - undeclared Budget.ResourceTags[by]
    - {revert: true, expect: []}

- name: a full budget loses its wrong alerts first, and keeps its expression and its planned limits
  covers: [writer AWS::Budgets::Budget Budget.AutoAdjustData, writer AWS::Budgets::Budget NotificationsWithSubscribers]
  setup:
    - call: budgets:CreateBudget
      input:
        AccountId: ${account}
        Budget:
          <<: &planned
            BudgetName: ${unique}
            BudgetType: COST
            TimeUnit: MONTHLY
            PlannedBudgetLimits: {"1767225600": {Amount: "40", Unit: USD}}
            FilterExpression: *expression
            Metrics: [UnblendedCost]
          TimeUnit: QUARTERLY
        NotificationsWithSubscribers:
          - {Notification: {<<: *alert, Threshold: 1}, Subscribers: [*ops]}
          - {Notification: {<<: *alert, Threshold: 2}, Subscribers: [*ops]}
          - {Notification: {<<: *alert, Threshold: 3}, Subscribers: [*ops]}
          - {Notification: {<<: *alert, Threshold: 4}, Subscribers: [*ops]}
          - {Notification: {<<: *alert, Threshold: 5}, Subscribers: [*ops]}
          - {Notification: {<<: *alert, Threshold: 6}, Subscribers: [*ops]}
          - {Notification: {<<: *alert, Threshold: 7}, Subscribers: [*ops]}
          - {Notification: {<<: *alert, Threshold: 8}, Subscribers: [*ops]}
          - {Notification: {<<: *alert, Threshold: 9}, Subscribers: [*ops]}
          - {Notification: {<<: *alert, Threshold: 10}, Subscribers: [*ops]}
  resources:
    Budget: {type: AWS::Budgets::Budget, id: "${unique}", declared: {Budget: *planned, NotificationsWithSubscribers: *alerts}}
  steps:
    - expect: [declared Budget.Budget.TimeUnit, declared Budget.NotificationsWithSubscribers]
    - {revert: true, expect: []}
